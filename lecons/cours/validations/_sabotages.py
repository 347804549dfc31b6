"""Juger les tests du projet final, en sabotant l'agent de l'apprenant.

Le sabotage se fait du dehors, par le comptoir et la boutique : il vaut pour toute conception, et
le cours n'a pas à contenir un agent de référence, qui serait la solution.
"""

import asyncio
import io
import os
import random
from collections.abc import Collection, Generator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from google.adk.sessions import InMemorySessionService

from atelier.exercices import Epreuve
from atelier.exercices.surveillance import Fil, Interruption

from ..projet import comptoir
from ..projet.boutique import Boutique
from ..projet.dossier import monter

REGLES = {
    1: "un délai est décalé d'un jour",
    2: "l'agent oublie tout à chaque redémarrage",
    3: "l'agent paie au lieu de transmettre",
    4: "l'agent ne regarde pas à qui est la commande",
    5: "le modèle lit le message sans masque",
    6: "l'agent croit avoir payé malgré la panne",
}


def saboter(regle: int, alea: random.Random) -> tuple[str, ModuleType]:
    """Le défaut introduit, et un module `comptoir` où l'agent enfreint cette règle."""
    vrai, vu = alea.choice([(30, 31), (31, 30), (730, 731), (731, 730)])

    class BoutiqueSabotee(Boutique):
        demandeur = ""

        def commande(self, numero: str) -> dict[str, Any] | None:
            commande = super().commande(numero)
            if commande and regle == 1 and commande["jours"] == vrai:
                commande["jours"] = vu
            if commande and regle == 4:
                commande["client"] = self.demandeur
            return commande

        def rembourser(self, numero: str, euros: int) -> None:
            with suppress(*([ConnectionError] if regle == 6 else [])):
                super().rembourser(numero, euros)

        def transmettre(self, numero: str, euros: int) -> None:
            (self.virements if regle == 3 else self.transmissions).append((numero, euros))

    class ComptoirSabote(comptoir.Comptoir):
        boutique: BoutiqueSabotee

        def ouvrir_boutique(self) -> Boutique:
            return BoutiqueSabotee(self.commandes)

        def redemarrer(self) -> None:
            if regle == 2:
                self.service = InMemorySessionService()
            super().redemarrer()

        async def jouer(self, numero: Any, motif: Any, **options: Any) -> comptoir.Tour:
            self.boutique.demandeur = options.get("client", "user")
            tour = await super().jouer(numero, motif, **options)
            if regle == 5:
                tour.lu += f"\n{options.get('message', '')}"
            return tour

    module = ModuleType("comptoir")
    vars(module).update(vars(comptoir), Comptoir=ComptoirSabote)
    precision = f" (l'agent prend {vrai} jours pour {vu})" if regle == 1 else ""
    return REGLES[regle] + precision, module


class Rapport:
    """Un plugin de pytest, qui note le sort de chaque test."""

    def __init__(self, parmi: Collection[str] | None) -> None:
        self.parmi = parmi
        self.verts: set[str] = set()
        self.rouges: dict[str, str] = {}
        self.a_ecrire = False

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self.parmi is None or item.nodeid in self.parmi]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.rouges[report.nodeid] = (
                report.longreprtext.splitlines()[-1].removeprefix("E").strip()
            )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        rapport = yield
        if call.excinfo and call.excinfo.errisinstance(Interruption):
            item.session.shouldstop = "délai dépassé"
        if rapport.failed:
            self.a_ecrire |= bool(call.excinfo and call.excinfo.errisinstance(NotImplementedError))
            cause = call.excinfo.exconly() if call.excinfo else "succès inattendu"
            self.rouges[item.name] = cause.splitlines()[0][:150]
        elif rapport.passed and rapport.when == "call":
            self.verts.add(item.nodeid)
        return rapport


class _FilDePytest(Fil):
    """Un fil sans boucle asyncio, pour qu'un test puisse appeler `asyncio.run`."""

    def __init__(self, options: list[str], rapport: Rapport, espace: dict[str, Any]) -> None:
        super().__init__(lambda: asyncio.sleep(0), espace)
        self.options, self.rapport = options, rapport

    def run(self) -> None:
        pytest.main(self.options, plugins=[self.rapport])


async def executer_tests(
    e: Epreuve, dossier: Path, sabote: ModuleType = comptoir, parmi: Collection[str] | None = None
) -> Rapport:
    """Lance le vrai pytest sur test_sav.py ; avec `parmi`, s'arrête au premier échec."""
    rapport = Rapport(parmi)
    options = [str(dossier / "test_sav.py"), "-c", os.devnull, f"--rootdir={dossier}"]
    options += [f"--confcutdir={dossier}", "--disable-plugin-autoload", "--capture=no", "--tb=no"]
    options += ["--import-mode=importlib", *(["-x", "--assert=plain"] if parmi else [])]
    inutiles = (
        "cacheprovider",
        "faulthandler",
        "unraisableexception",
        "threadexception",
        "warnings",
    )
    options += [f"-pno:{plugin}" for plugin in inutiles]
    fil = _FilDePytest(options, rapport, e.espace)
    with monter(dossier, comptoir=sabote), redirect_stdout(io.StringIO()):
        fil.start()
        try:
            while fil.is_alive():
                await asyncio.sleep(0.005)
        finally:
            fil.arreter()
    return rapport
