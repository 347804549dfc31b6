PYTHON ?= python3
BIN := .venv/bin

.PHONY: aide installer outils lab test style e2e bench site

aide: ## Affiche cette liste
	@sed -n 's/^\([a-z0-9]*\):.*## /make \1	/p' Makefile

installer: .venv/installe ## Construit .venv, avec ce qu'il faut pour suivre le cours

outils: .venv/outils ## Y ajoute de quoi tester, mesurer et publier le cours

.venv/installe: requirements.txt pyproject.toml
	@$(PYTHON) scripts/installer.py

.venv/outils: requirements.txt pyproject.toml
	@$(PYTHON) scripts/installer.py --outils

.venv/utilisable: requirements.txt pyproject.toml
	@$(PYTHON) scripts/installer.py --sans-compiler

lab: .venv/utilisable ## Ouvre le cours dans JupyterLab
	@test -e .venv/installe || { $(BIN)/python scripts/installer.py --compiler >/dev/null 2>&1 & }
	@$(BIN)/atelier

test: style ## Lance tous les tests, sans clé ni réseau
	$(BIN)/atelier generer --verifier
	PYTHONPATH="$(CURDIR)/tests/garde" ATELIER_CACHE=build/cache $(BIN)/atelier verifier
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

style: outils ## Lance ruff, mypy et import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

e2e: installer ## Pose la question des congés de bout en bout, au modèle que désigne MODEL
	$(BIN)/python scripts/e2e.py

bench: outils ## Mesure les vitesses ; BANCS="lecons notation" pour n'en lancer que certains
	$(BIN)/python -m bancs $(BANCS)

site: outils ## Construit le site du cours dans build/site ; LECONS="02 12" pour s'en tenir à celles-là
	$(BIN)/python -m scripts.site_web $(LECONS)
