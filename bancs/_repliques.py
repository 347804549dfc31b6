"""Pour le banc `service` : des comptes, des serveurs, et cent personnes qui perdent une réplique."""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from argon2 import PasswordHasher
from sqlalchemy import insert
from sqlalchemy.ext.asyncio import AsyncEngine

from atelier.service.base import sur_la_base
from atelier.service.migration import migrer
from atelier.service.tables import comptes
from atelier.socle.emplacements import racine
from scripts.navigateur import port_libre, serveur

PERSONNES = 100
MESSAGES = ("noter", "verser", "noter")
MOT_DE_PASSE = "mot de passe fictif"
PATIENCE = 120  # secondes


def creer_les_comptes(dossier: Path, adresse: str) -> None:
    """p0, p1… Tous sont responsables, et leur hachage est allégé : Argon2 n'est pas mesuré."""
    commun = {"responsable": True, "serie": "1"}
    commun["empreinte"] = PasswordHasher(1, 8, 1).hash(MOT_DE_PASSE)

    async def inscrire(base: AsyncEngine) -> None:
        await migrer(base, dossier, "banc")
        async with base.begin() as transaction:
            lignes = [{"nom": f"p{rang}", **commun} for rang in range(PERSONNES)]
            await transaction.execute(insert(comptes), lignes)

    sur_la_base(dossier, inscrire, adresse)


@contextmanager
def lancer(
    dossier: Path, *mots: str, route: str = "/sante", **reglages: str
) -> Iterator[tuple[str, subprocess.Popen]]:
    """Par défaut, une réplique du service. Donne son adresse et son processus."""
    port = port_libre()
    commande = [sys.executable, "-m", *(mots or ["bancs._agent_servi"]), "--port", str(port)]
    lieux = {"DOSSIER_DU_SERVICE": str(dossier), "PASSAGES_DU_BANC": str(dossier / "passages.txt")}
    options = {"cwd": racine(), "env": os.environ | lieux | reglages}
    url = f"http://127.0.0.1:{port}"
    with (
        (dossier / f"{port}.log").open("w") as journal,
        serveur(commande, url + route, stdout=journal, stderr=journal, **options) as processus,
    ):
        yield url, processus


class Foule:
    """Chaque requête va à une réplique, puis à l'autre, comme derrière un répartiteur."""

    def __init__(
        self, client: httpx.AsyncClient, urls: list[str], victime: subprocess.Popen
    ) -> None:
        self.client, self.urls, self.victime = client, urls, victime
        self.cookies: dict[int, str] = {}
        self.requetes = self.envoyes = 0
        self.bilan: Counter[str] = Counter()

    async def demander(self, qui: int, methode: str, route: str, **options: Any) -> httpx.Response:
        """Recommence après une coupure, et tant que la conversation est occupée."""
        limite = time.monotonic() + PATIENCE
        while time.monotonic() < limite:
            self.requetes += 1
            url = f"{self.urls[self.requetes % 2]}/api/{route}"
            cookie = {"cookie": self.cookies.get(qui, "")}
            try:
                reponse = await self.client.request(methode, url, headers=cookie, **options)
            except httpx.TransportError:
                continue
            if reponse.status_code == 409 and route.endswith("messages"):
                await asyncio.sleep(1)
            else:
                self.bilan["erreurs du serveur"] += reponse.is_server_error
                return reponse
        raise TimeoutError(route)

    async def attendre(self, qui: int, route: str) -> list[dict]:
        """Les lignes de la conversation, une fois son tour fini et son outil approuvé revenu."""
        for _ in range(PATIENCE):
            lue = (await self.demander(qui, "GET", route)).json()
            etats = {ligne.get("etat") for ligne in lue["lignes"]}
            if not lue["en_cours"] and not etats & {"approuvee", "lancee"}:
                return lue["lignes"]
            await asyncio.sleep(1)
        raise TimeoutError(route)

    async def connecter(self, qui: int) -> None:
        identifiants = {"nom": f"p{qui}", "mot_de_passe": MOT_DE_PASSE}
        reponse = await self.demander(qui, "POST", "connexion", json=identifiants)
        self.cookies[qui] = f"jeton={reponse.cookies['jeton']}"

    async def travailler(self, qui: int) -> list[dict]:
        """Envoie ses messages, et fait approuver sa demande par un voisin."""
        route = f"conversations/{(await self.demander(qui, 'POST', 'conversations')).json()['id']}"
        for rang in range(len(MESSAGES)):
            # Chacun dans son ordre : la panne surprend des tours de toute sorte.
            cle, outil = f"{qui}-{rang}", MESSAGES[(qui + rang) % len(MESSAGES)]
            envoi = {"texte": f"{outil} {cle}", "numero": cle}
            await self.demander(qui, "POST", f"{route}/messages", data=envoi)
            self.envoyes += 1
            if self.envoyes == PERSONNES * len(MESSAGES) // 2:
                self.victime.kill()
            for ligne in await self.attendre(qui, route):
                if ligne.get("etat") == "attente":
                    accord = {c: ligne[c] for c in ("demandeur", "session", "appel")}
                    voisin = (qui + 1) % PERSONNES
                    await self.demander(
                        voisin, "POST", "approbations", json=accord | {"accord": True}
                    )
        return await self.attendre(qui, route)


async def faire_travailler(urls: list[str], victime: subprocess.Popen) -> tuple[list, Counter[str]]:
    sans_borne = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(timeout=PATIENCE, limits=sans_borne, trust_env=False) as client:
        foule = Foule(client, urls, victime)
        await asyncio.gather(*map(foule.connecter, range(PERSONNES)))
        return await asyncio.gather(*map(foule.travailler, range(PERSONNES))), foule.bilan


def tenir_la_charge(dossier: Path, adresse: str) -> Counter[str]:
    creer_les_comptes(dossier, adresse)
    reglages = {"DATABASE_URL": adresse, "LATENCE_DU_BANC": "0.3"}
    with lancer(dossier, **reglages) as (une, victime), lancer(dossier, **reglages) as (autre, _):
        fils, bilan = asyncio.run(faire_travailler([une, autre], victime))
    passages = Counter((dossier / "passages.txt").read_text(encoding="utf-8").split())
    bilan["outils répétés"] = sum(nombre > 1 for nombre in passages.values())
    for qui, lignes in enumerate(fils):
        suites: dict[str, list[str]] = {}
        for ligne in lignes:
            if ligne["type"] == "question":
                bilan["messages en double"] += (cle := ligne["texte"].split()[1]) in suites
                suites[cle] = []
            else:
                suites[cle].append(ligne["type"])
            if ligne["type"] == "demande":
                etat, agi = ligne["etat"], ligne["arguments"]["cle"] in passages
                bilan[f"demandes « {etat} »"] += 1
                bilan["issues fausses"] += etat != "inconnue" and agi != (etat == "faite")
        for rang in range(len(MESSAGES)):
            suite = set(suites.get(f"{qui}-{rang}", []))
            if suite & {"reponse", "demande"}:
                bilan["messages suivis d'une réponse"] += 1
            else:
                bilan["messages dits interrompus" if "erreur" in suite else "messages perdus"] += 1
    return bilan
