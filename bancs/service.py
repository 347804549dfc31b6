"""Le service web, sur un modèle factice : sa tenue en charge, le coût d'un tour, celui des listes."""

import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
from google.adk.sessions.schemas.v1 import StorageSession
from sqlalchemy import insert, text
from sqlalchemy.ext.asyncio import AsyncEngine

from atelier.service.base import sur_la_base
from atelier.service.tables import conversations, demandes
from bancs._repliques import MOT_DE_PASSE, PERSONNES, creer_les_comptes, lancer, tenir_la_charge
from scripts.postgresql import programmes, serveur_jetable

TOUR_MAX = 1.5  # fois le serveur d'API d'ADK
LISTE_MAX = 1.5  # fois la même liste, avec cent fois moins de conversations
FAUTES = ("messages perdus", "messages en double", "outils répétés", "issues fausses")
FAUTES += ("erreurs du serveur",)
CONVERSATIONS, TOURS = 12, 5
OUVERTES = 20


def chronometrer(requete: Callable[..., httpx.Response], route: str, **options: object) -> float:
    debut = time.perf_counter()
    reponse = requete(route, **options).raise_for_status()
    duree = time.perf_counter() - debut
    assert '"erreur"' not in reponse.text and '"error' not in reponse.text, reponse.text
    return duree * 1000


def connecter(client: httpx.Client, rang: int) -> None:
    identifiants = {"nom": f"p{rang}", "mot_de_passe": MOT_DE_PASSE}
    client.post("/api/connexion", json=identifiants).raise_for_status()


def comparer_un_tour(dossier: Path, adresse: str) -> tuple[float, float]:
    """Un appel d'outil, puis une réponse en flux. Les deux serveurs jouent en alternance."""
    creer_les_comptes(dossier, adresse)
    (agent := dossier / "agents" / "banc").mkdir(parents=True)
    (agent / "agent.py").write_text("from bancs._agent_servi import app, root_agent\n")
    sessions = adresse.replace("://", "+asyncpg://") or f"sqlite:///{dossier / 'adk.db'}"
    adk = ["google.adk.cli", "api_server", str(agent.parent), f"--session_service_uri={sessions}"]
    with (
        lancer(dossier, DATABASE_URL=adresse) as (notre_url, _),
        lancer(dossier, *adk, route="/list-apps") as (son_url, _),
        httpx.Client(base_url=notre_url, timeout=120, trust_env=False) as notre,
        httpx.Client(base_url=son_url, timeout=120, trust_env=False) as sien,
    ):
        mesures = []
        for rang in range(CONVERSATIONS + 1):
            connecter(notre, rang)
            route = f"/api/conversations/{notre.post('/api/conversations').json()['id']}/messages"
            sien.post(f"/apps/banc/users/p{rang}/sessions/s").raise_for_status()
            message = {"role": "user", "parts": [{"text": "noter x"}]}
            envoi = {"appName": "banc", "userId": f"p{rang}", "sessionId": "s", "streaming": True}
            for tour in range(TOURS):
                a = chronometrer(notre.post, route, data={"texte": "noter x", "numero": str(tour)})
                b = chronometrer(sien.post, "/run_sse", json=envoi | {"newMessage": message})
                mesures.append((a, b))
    service, reference = zip(*mesures[TOURS:], strict=True)  # la première conversation échauffe
    return statistics.median(service), statistics.median(reference)


async def peupler(base: AsyncEngine, rangs: range) -> None:
    """Une demande par conversation, toutes de p1. Seules les premières restent ouvertes."""
    sessions = [{"app_name": "banc", "user_id": "p1", "id": f"s{n}"} for n in rangs]
    siennes = [{"personne": "p1", "session": f"s{n}", "date": n} for n in rangs]
    commun = {"demandeur": "p1", "outil": "verser", "arguments": {"cle": "x"}, "motif": ""}
    ouverte, close = {"etat": "attente", "fin": None}, {"etat": "faite", "fin": 1}
    lignes = [
        {"appel": f"a{n}", "session": f"s{n}", "date": n, **commun}
        | (ouverte if n < OUVERTES else close)
        for n in rangs
    ]
    async with base.begin() as transaction:
        await transaction.execute(insert(StorageSession), sessions)
        await transaction.execute(insert(conversations), siennes)
        await transaction.execute(insert(demandes), lignes)
        if base.name == "postgresql":
            await transaction.execute(text("ANALYZE"))  # il le ferait seul, dans la minute


def mesurer_les_listes(dossier: Path, adresse: str) -> dict[str, list[float]]:
    durees: dict[str, list[float]] = {}
    with (
        lancer(dossier, DATABASE_URL=adresse) as (url, _),
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        connecter(client, 1)
        for debut, fin in itertools.pairwise([0, 200, 20_000]):
            sur_la_base(dossier, partial(peupler, rangs=range(debut, fin)), adresse)
            assert len(client.get("/api/approbations").json()) == OUVERTES
            for route in ("approbations", "approbations/historique", "conversations"):
                mesures = [chronometrer(client.get, f"/api/{route}") for _ in range(31)]
                durees.setdefault(route, []).append(statistics.median(mesures))
    return durees


def mesurer_une_base(nom: str, dossier: Path, adresse: str) -> bool:
    dossier.mkdir()
    service, adk = comparer_un_tour(dossier, adresse)
    tenu = service <= TOUR_MAX * adk
    print(f"{nom} :")
    print(f"  un tour, médiane de {CONVERSATIONS * TOURS} : {service:.0f} ms, et {adk:.0f} ms pour")
    print(
        f"  « adk api_server », soit × {service / adk:.2f} (cible : {TOUR_MAX})".replace(".", ",")
    )
    for route, (peu, beaucoup) in mesurer_les_listes(dossier, adresse).items():
        ligne = f"  {route:<24}{peu:5.1f} ms à 200 conversations, {beaucoup:5.1f} ms à 20 000"
        print(ligne.replace(".", ","), flush=True)
        tenu = tenu and beaucoup <= LISTE_MAX * peu
    return tenu


def main() -> bool:
    if programmes() is None:
        print("Ce banc demande PostgreSQL (sous Debian : apt-get install postgresql).")
        return False
    with tempfile.TemporaryDirectory() as jetable:
        with serveur_jetable() as serveur:
            bilan = tenir_la_charge(Path(jetable), f"{serveur}/postgres")
        print(f"{PERSONNES} personnes, deux répliques sur PostgreSQL, l'une tuée à mi-course :")
        for nom in sorted({*bilan, *FAUTES}):
            print(f"  {nom:<32}{bilan[nom]:4}", flush=True)
        tenus = [not any(bilan[faute] for faute in FAUTES)]
        tenus.append(mesurer_une_base("SQLite", Path(jetable, "sqlite"), ""))
        with serveur_jetable() as serveur:
            tenus.append(mesurer_une_base("PostgreSQL", Path(jetable, "pg"), f"{serveur}/postgres"))
    return all(tenus)
