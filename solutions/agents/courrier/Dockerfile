# Cette image n'a jamais été construite : ses étapes ont été exécutées sans Docker, dans un
# environnement Python neuf. Les commandes ci-dessous, à lancer de la racine du dépôt, restent à essayer.
#
#   docker build -f solutions/agents/courrier/Dockerfile -t courrier .
#   docker run --rm -it -v courrier:/donnees courrier ajouter camille
#   docker run --rm -p 127.0.0.1:8000:8000 -v courrier:/donnees courrier
#
# Pour un vrai modèle ou PostgreSQL, ajoutez --env-file .env à la dernière, sans y laisser
# DOSSIER_DU_SERVICE ni PORT, qui remplaceraient ceux de l'image. Avec PostgreSQL, le volume ne sert plus.
FROM python:3.11-slim-bookworm
WORKDIR /app

# Aux versions du cours, mais sans JupyterLab ni les outils de test.
COPY requirements.txt requirements.txt
RUN pip install --no-cache-dir -c requirements.txt "google-adk[openai]" "sqlalchemy[asyncio]" \
    alembic argon2-cffi asyncpg charset-normalizer filelock opentelemetry-exporter-otlp-proto-http \
    pyjwt pypdf

# Le moteur fournit le service et choisit le modèle ; le cours donne ses règles au faux.
COPY lecons/atelier lecons/atelier
COPY lecons/cours lecons/cours
COPY solutions/agents/courrier courrier

RUN useradd --uid 1000 courrier && install -d -o courrier /donnees
USER 1000
VOLUME /donnees
ENV PYTHONPATH=/app/lecons DOSSIER_DU_SERVICE=/donnees PORT=8000

EXPOSE 8000
HEALTHCHECK --start-period=30s --timeout=10s CMD ["python", "-c", "import httpx, os; \
httpx.get('http://127.0.0.1:' + os.environ['PORT'] + '/sante', trust_env=False).raise_for_status()"]
ENTRYPOINT ["python", "-m", "courrier.serveur", "--hote", "0.0.0.0"]
