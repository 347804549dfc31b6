"""Leçon 11 : un agent SQL sur SQLite. Chaque validation tire sa propre petite boutique."""

import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from atelier.bigquery_local.tables import COLONNES
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer

TABLES = ["distribution_centers", "products", "users", "orders", "order_items"]
STATUTS = ["Complete", "Shipped", "Processing", "Cancelled", "Returned"]
PERSONNELLES = ["first_name", "last_name", "email", "street_address", "latitude", "longitude"]


def _boutique(fichier: Path | str = ":memory:", **lignes: list[dict]) -> sqlite3.Connection:
    base = sqlite3.connect(fichier, isolation_level=None)
    base.execute("BEGIN")
    for table in TABLES:
        base.execute(f"CREATE TABLE {table} ({', '.join(COLONNES[table])})")
        base.executemany(
            f"INSERT INTO {table} VALUES ({', '.join('?' * len(COLONNES[table]))})",
            [[ligne.get(nom) for nom in COLONNES[table]] for ligne in lignes.get(table, [])],
        )
    base.execute("COMMIT")
    base.set_progress_handler(lambda: True, 3_000_000)
    return base


@validation("requete-de-reference")
async def requete_de_reference(e: Epreuve) -> None:
    requete = e.valeur("REQUETE", str, "le texte d'une requête SQL")
    for departements in (["Men", "Women"], ["Kids", "Men", "Women"]):
        produits: list[dict[str, Any]] = [
            {"id": i, "department": departements[i % len(departements)], "retail_price": 999.0}
            for i in range(60)
        ]
        articles: list[dict[str, Any]] = [
            {"id": i, "order_id": i, "product_id": e.alea.randrange(60)}
            | {"status": e.alea.choice(STATUTS), "sale_price": e.alea.randint(20, 90)}
            for i in range(300)
        ]
        commandes = [{"order_id": a["order_id"], "status": a["status"]} for a in articles]
        sommes: Counter[str] = Counter()
        for article in articles:
            if article["status"] == "Complete":
                sommes[produits[article["product_id"]]["department"]] += article["sale_price"]
        with (
            e.cas(f"Sur une boutique d'essai à {len(departements)} départements"),
            closing(_boutique(products=produits, order_items=articles, orders=commandes)) as base,
        ):
            try:
                lignes = base.execute(requete).fetchmany(10)
            except sqlite3.Error as erreur:
                e.refuser(f"SQLite répond `{erreur}`", "une requête qui s'exécute")
            e.egal(sorted(lignes, key=str), sorted(sommes.items()), "votre requête renvoie")


@validation("colonnes-personnelles")
async def colonnes_personnelles(e: Epreuve) -> None:
    fonction = e.fonction("autoriser_sans_clients")
    a, b = e.alea.sample(PERSONNELLES, 2)
    anodine = e.alea.choice(["country", "age", "traffic_source", "gender"])
    essais = {
        f"SELECT {anodine}, COUNT(*) FROM users GROUP BY 1": True,
        "SELECT name, latitude, longitude FROM distribution_centers": True,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i FROM n) SELECT i FROM n": True,
        f"SELECT {', '.join(PERSONNELLES)} FROM users": False,
        "SELECT * FROM users": False,
        f"SELECT id FROM users WHERE {a} LIKE '4%' ORDER BY {b}": False,
        e.alea.choice(["DELETE FROM orders", "UPDATE products SET cost = 0"]): False,
        "PRAGMA user_version = 2": False,
    }
    for requete, permise in essais.items():
        with e.cas(f"Pour `{requete}`"):
            une_a_une = [f"SELECT {nom} FROM users" for nom in PERSONNELLES]
            for variante in une_a_une if ", ".join(PERSONNELLES) in requete else [requete]:
                e.exiger(
                    _est_acceptee(e, fonction, variante) == permise,
                    f"SQLite {'refuse' if permise else 'accepte'} "
                    + ("la requête" if variante == requete else f"de lire `{variante.split()[1]}`"),
                    "une requête acceptée" if permise else "un refus, par `SQLITE_DENY`",
                )


def _est_acceptee(e: Epreuve, fonction: Any, requete: str) -> bool:
    # SQLite change toute exception en refus : nous la gardons pour la montrer.
    incidents: list[Exception] = []

    def relayer(*arguments: Any) -> int:
        try:
            verdict = fonction(*arguments)
            e.exiger(
                type(verdict) is int,
                f"votre fonction renvoie {montrer(verdict)}",
                "`sqlite3.SQLITE_OK` ou `sqlite3.SQLITE_DENY`",
            )
            return verdict
        except Exception as incident:
            incidents.append(incident)
            return sqlite3.SQLITE_DENY

    with closing(_boutique()) as base:
        base.set_authorizer(relayer)
        try:
            base.execute(requete)
        except sqlite3.Error:
            if incidents:
                raise incidents[0] from None
            return False
    return True


@validation("valeurs-d-une-colonne")
async def valeurs_d_une_colonne(e: Epreuve) -> None:
    outil = e.fonction("lister_valeurs")
    statuts = e.alea.sample([*STATUTS, "Lost", "Refunded", "Pending"], 4)
    marques = [f"Marque {n}" for n in e.alea.sample(range(100, 999), 45)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as dossier:
        fichier = Path(dossier, "boutique.sqlite")
        _boutique(
            fichier,
            orders=[{"status": statut} for statut in statuts * 12],
            products=[{"brand": marque} for marque in marques],
            users=[{"email": "camille@example.com", "city": v} for v in ("Nantes", None, "Lille")],
        ).close()

        async def lister(table: str, colonne: str) -> dict:
            with e.remplacer(BASE=fichier):
                return (await e.outil(outil, {"table": table, "colonne": colonne})).resultats[0]

        for table, colonne, attendu in [
            ("orders", "status", sorted(statuts)),
            ("products", "brand", sorted(marques)[:20]),
        ]:
            with e.cas(f"Pour `{table}` et `{colonne}`, sur une boutique d'essai"):
                resultat = await lister(table, colonne)
                valeurs = resultat.get("valeurs", resultat)
                e.exiger(
                    len(valeurs) <= 20, f"l'outil renvoie {len(valeurs)} valeurs", "20 au plus"
                )
                e.egal(valeurs, attendu, "l'outil renvoie")
        with e.cas("Pour `users` et `city`, qui contient un `NULL`", "`['Lille', 'Nantes']`"):
            resultat = await lister("users", "city")
            villes = [ville for ville in resultat.get("valeurs", []) if ville is not None]
            e.exiger(villes == ["Lille", "Nantes"], f"l'outil renvoie {montrer(resultat)}")
        for table, colonne, noms in [
            (e.alea.choice(["commandes", "ventes"]), "status", TABLES),
            ("orders", e.alea.choice(["brand", "statut"]), list(COLONNES["orders"])),
            ("orders", "(SELECT email FROM users)", list(COLONNES["orders"])),
        ]:
            aide = f"une clé `erreur`, dont le message cite `{noms[1]}`, `{noms[2]}`, etc."
            with e.cas(f"Pour `{table}` et `{colonne}`", aide):
                resultat = await lister(table, colonne)
                e.exiger(
                    all(nom in str(resultat.get("erreur")) for nom in noms),
                    f"l'outil renvoie {montrer(resultat)}",
                )


@validation("premier-meme-resultat")
async def premier_meme_resultat(e: Epreuve) -> None:
    fonction = e.fonction("meme_resultat")
    s, t = e.alea.sample(STATUTS, 2)
    m, n = e.alea.sample(range(2, 90), 2)
    prix = m + 0.25

    def table(*lignes: tuple, noms: str = "ab") -> list[dict]:
        return [dict(zip(noms, ligne, strict=False)) for ligne in lignes]

    deux = table((s, m), (t, n))
    for situation, attendu, obtenu, egaux in [
        ("des colonnes renommées", deux, table((s, m), (t, n), noms="xy"), True),
        ("les colonnes dans l'autre ordre", deux, table((m, s), (n, t), noms="xy"), True),
        ("les lignes dans l'autre ordre", deux, table((t, n), (s, m)), True),
        ("du bruit sur un flottant", table((prix,)), table((prix - 1e-11,)), True),
        ("un entier devenu flottant", deux, table((s, float(m)), (t, float(n))), True),
        ("des `None`", table((None, m), (s, None)), table((None, s), (m, None), noms="xy"), True),
        ("deux résultats vides", [], [], True),
        ("un écart de dix centimes", table((prix,)), table((prix + 0.1,)), False),
        ("des valeurs échangées entre deux lignes", deux, table((s, n), (t, m)), False),
        ("une ligne en moins", deux, deux[:1], False),
        ("une autre ligne en double", deux + deux[:1], deux + deux[1:], False),
        (
            "une autre valeur répétée dans la ligne",
            table((m, m, n), noms="abc"),
            table((m, n, n), noms="abc"),
            False,
        ),
        ("aucune ligne obtenue", deux, [], False),
    ]:
        with e.cas(f"Avec {situation}, {montrer(attendu)} contre {montrer(obtenu)}"):
            copies = ([dict(ligne) for ligne in lignes] for lignes in (attendu, obtenu))
            e.egal(await e.appeler(fonction, *copies), egaux)
