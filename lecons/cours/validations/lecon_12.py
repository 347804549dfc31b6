"""Leçon 12 : les garde-fous BigQuery. Aucune de ces validations n'ouvre de socket."""

import math
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

from google.adk.agents import Agent

from atelier.bigquery_local import ErreurRequete, interroger
from atelier.execution import Conversation
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel, simplifier
from atelier.modeles.script import ModeleScripte
from atelier.socle.francais import compter

MO = 1_000_000


def _par_marque(ventes: list[dict]) -> Counter[str]:
    sommes: Counter[str] = Counter()
    for vente in ventes:
        sommes[vente["marque"]] += vente["prix"]
    return sommes


@validation("requete-econome", delai=30)  # de quoi fabriquer les données, si le cache est froid
async def requete_econome(e: Epreuve) -> None:
    requete = e.valeur("REQUETE", str, "le texte d'une requête SQL")
    depuis = datetime(2026, 6, 1, tzinfo=UTC) + timedelta(minutes=e.alea.randrange(14_000))
    # Le stock note chaque vente, avec sa marque : de quoi recompter par un autre chemin.
    ventes, _ = interroger(
        "SELECT product_brand AS marque, product_retail_price AS prix, sold_at AS instant "
        "FROM `bigquery-public-data.thelook_ecommerce.inventory_items` WHERE sold_at >= @depuis",
        depuis=depuis,
    )
    # La période s'ouvre sur une vente de la première marque : `>` et `>=` se distinguent.
    [(premiere, _)] = _par_marque(ventes).most_common(1)
    depuis = min(vente["instant"] for vente in ventes if vente["marque"] == premiere)
    sommes = _par_marque([vente for vente in ventes if vente["instant"] >= depuis])
    with e.cas(f"Avec `@depuis` au {depuis:%d/%m/%Y à %H:%M:%S}, l'instant même d'une vente"):
        try:
            lignes, octets = interroger(requete, depuis=depuis)
        except ErreurRequete as erreur:
            e.refuser(f"le BigQuery local répond : {erreur}", "une requête qui s'exécute")
        attendu, obtenu = sommes.most_common(5), [tuple(ligne.values()) for ligne in lignes[:6]]
        e.exiger(
            len(lignes) == 5 and len(obtenu[0]) == 2,
            f"votre requête renvoie {compter(len(lignes), 'ligne')} : {montrer(obtenu)}",
            "cinq lignes de deux colonnes",
        )
        e.exiger(
            len({marque for marque, _ in obtenu}) == 5
            and all(  # à montant égal, l'ordre des marques est libre
                sommes.get(marque) == voulu and math.isclose(montant, voulu, abs_tol=0.01)
                for (marque, montant), (_, voulu) in zip(obtenu, attendu, strict=True)
            ),
            f"votre requête renvoie {montrer(obtenu)}",
            montrer(attendu),
        )
        lus = f"{octets / MO:.1f}".replace(".", ",")
        e.exiger(octets < 5.5 * MO, f"le résultat est juste, mais lit {lus} Mo", "moins de 5,5 Mo")


@validation("octets-factures")
async def octets_factures(e: Epreuve) -> None:
    facturer = e.fonction("facturer")
    mio, n, tables = 2**20, e.alea.randint(31, 55), e.alea.randint(2, 3)
    for octets, nombre, attendu in [
        (e.alea.randint(1, 9 * mio), 1, 10),
        (n * mio, 1, n),
        (n * mio + e.alea.randint(1, 999), 1, n + 1),
        (12 * mio, tables, 10 * tables),
        (n * mio, tables, n),
        (0, 1, 0),
    ]:
        with e.cas(f"Avec {octets} octets lus dans {compter(nombre, 'table')}"):
            noms = [f"projet.jeu.table_{rang}" for rang in range(nombre)]
            estimation = {"type": "SELECT", "octets": octets, "tables": noms}
            e.egal(await e.appeler(facturer, estimation), attendu * mio)


def _agent(etapes: list, resultat: dict, executees: list, **rappels: Any) -> Agent:
    """Un agent dont les deux outils, factices, portent les noms de ceux de `BigQueryToolset`."""

    def execute_sql(query: str) -> dict:
        """Tient lieu de BigQuery."""
        executees.append(query)
        return dict(resultat)

    def get_table_info() -> dict:
        """Tient lieu de BigQuery."""
        executees.append("schéma")
        return {"numRows": "10"}

    script = ModeleScripte([*etapes, "Fini."])
    return Agent(name="essai", model=script, tools=[execute_sql, get_table_info], **rappels)


def _exiger_un_refus(e: Epreuve, recu: dict, *mots: str) -> None:
    e.exiger(
        recu.get("status") == "ERROR" and "error_details" in recu and "rows" not in recu,
        f"le modèle reçoit {montrer(recu)}",
        "un refus sans lignes, avec `status` à `ERROR` et sa raison dans `error_details`",
    )
    e.exiger(
        any(simplifier(mot) in simplifier(str(recu["error_details"])) for mot in mots),
        f"le refus dit {montrer(recu['error_details'])}",
        f"un message qui contient « {mots[0]} »",
    )


@validation("resultat-coupe")
async def resultat_coupe(e: Epreuve) -> None:
    rappel = e.fonction("refuser_la_coupe")

    async def recevoir(resultat: dict) -> dict:
        agent = _agent([appel("execute_sql", query="…")], resultat, [], after_tool_callback=rappel)
        return (await Conversation(agent).dire("À toi.")).resultats[0]

    def lignes(nombre: int) -> dict:
        return {"status": "SUCCESS", "rows": [{"n": e.alea.randrange(999)} for _ in range(nombre)]}

    with e.cas("Avec un résultat coupé"):
        recu = await recevoir(lignes(50) | {"result_is_likely_truncated": True})
        _exiger_un_refus(e, recu, "LIMIT", "agreg")
    for situation, resultat in [
        ("Avec un résultat entier", lignes(e.alea.randint(1, 4))),
        ("Avec une erreur de l'outil", {"status": "ERROR", "error_details": "Colonne inconnue."}),
    ]:
        with e.cas(situation):
            e.egal(await recevoir(resultat), resultat, "le modèle reçoit")


@validation("budget-de-session")
async def budget_de_session(e: Epreuve) -> None:
    rappel = e.fonction("controle_budget")
    a, b = e.alea.randint(35, 45), e.alea.randint(35, 45)

    def premier(tool: Any, args: dict, tool_context: Any) -> dict | None:
        """Comme `controle_cout`, mais chaque « requête » est son propre nombre de Mo."""
        if tool.name != "execute_sql":
            return None
        estimation = {"type": "SELECT", "octets": int(args["query"]) * MO, "tables": []}
        tool_context.state["estimations"] = [*tool_context.state.get("estimations", []), estimation]
        trop = int(args["query"]) > 60
        return {"status": "ERROR", "error_details": "Trop coûteuse."} if trop else None

    scenarios: list[tuple[str, list, list]] = [
        (f"Avec des requêtes de {a} puis {b} Mo", [a, b], [a, b]),
        (f"Avec des requêtes de {a}, {b}, 40 puis 5 Mo", [a, b, 40, 5], [a, b, 5]),
        ("Avec un cumul égal au budget", [a, b, 100 - a - b], [a, b, 100 - a - b]),
        (f"Avec 90 Mo refusés par `controle_cout`, puis {a} Mo", [90, a], [a]),
        (
            "Avec `get_table_info` avant et après 60 Mo",
            ["schéma", 60, "schéma"],
            ["schéma", 60, "schéma"],
        ),
    ]
    for situation, demandees, acceptees in scenarios:
        with e.cas(situation), e.remplacer(BUDGET=100 * MO):
            etapes = [
                appel("get_table_info") if x == "schéma" else appel("execute_sql", query=str(x))
                for x in demandees
            ]
            executees: list[str] = []
            agent = _agent(etapes, {"rows": []}, executees, before_tool_callback=[premier, rappel])
            trace = await Conversation(agent).dire("À toi.")
            e.egal(", ".join(executees), ", ".join(map(str, acceptees)), "les appels exécutés sont")
            cumul = MO * sum(x for x in acceptees if x != "schéma")
            e.egal(trace.etat.get("octets_consommes"), cumul, "`octets_consommes` vaut")
            if len(demandees) == 4:
                _exiger_un_refus(e, trace.resultats[2], "budget")
