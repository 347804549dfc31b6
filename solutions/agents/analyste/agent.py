"""Un analyste qui répond en SQL, sans pouvoir ni écrire, ni se ruiner, ni lire les clients."""

from functools import cache
from pathlib import Path

from google.adk.agents import Agent
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.integrations.bigquery import BigQueryCredentialsConfig, BigQueryToolset
from google.adk.integrations.bigquery.config import BigQueryToolConfig, WriteMode
from google.adk.tools import BaseTool, ToolContext
from google.api_core.exceptions import GoogleAPICallError
from google.auth.credentials import AnonymousCredentials
from google.cloud import bigquery

from atelier import choisir_modele
from atelier.bigquery_local import choisir_bigquery, projet_google
from atelier.bigquery_local.connexion import PROJET_LOCAL
from atelier.cours.voisins import importer_voisin

if not __package__:  # chargé par son chemin : les imports relatifs ont besoin d'un paquet
    __package__ = importer_voisin(__file__, Path(__file__).resolve().parent.name).__name__
    __spec__ = None  # type: ignore[assignment]

from .consigne import EXEMPLES, EXEMPLES_GOOGLESQL, TABLES_DECRITES
from .encadrement import encadrer
from .tables import qualifier

MODELE = choisir_modele(regles=["analyste"])
PROJET = projet_google() or PROJET_LOCAL
ANONYME = None if projet_google() else AnonymousCredentials()

JEU = "bigquery-public-data.thelook_ecommerce"
MAX_OCTETS = 60_000_000
TABLES_AUTORISEES = [
    f"{JEU}.{table}"
    for table in ("distribution_centers", "inventory_items", "order_items", "orders", "products")
]

CONFIGURATION = BigQueryToolConfig(
    write_mode=WriteMode.BLOCKED,
    maximum_bytes_billed=MAX_OCTETS,
    compute_project_id=PROJET,
    default_project_id=PROJET,
)


@cache
def preparer_bigquery() -> None:
    """Démarre le simulateur, si c'est lui qui sert : au premier besoin, et non à l'import."""
    choisir_bigquery()


class OutilsBigQuery(BigQueryToolset):
    async def get_tools(self, readonly_context: ReadonlyContext | None = None) -> list[BaseTool]:
        preparer_bigquery()
        return await super().get_tools(readonly_context)


OUTILS = OutilsBigQuery(
    tool_filter=["execute_sql", "get_table_info"],
    bigquery_tool_config=CONFIGURATION,
    # Sans identifiants, le client cherche ceux de la machine, à sa première requête seulement.
    credentials_config=(BigQueryCredentialsConfig(credentials=ANONYME) if ANONYME else None),
)


def client() -> bigquery.Client:
    preparer_bigquery()
    return bigquery.Client(project=PROJET, credentials=ANONYME)


def estimer(requete: str) -> dict:
    """Ce que ferait la requête, d'après un essai à blanc : rien n'est exécuté ni facturé."""
    essai = client().query(requete, bigquery.QueryJobConfig(dry_run=True, use_query_cache=False))
    return {
        "type": essai.statement_type,
        "octets": int(essai.total_bytes_processed),
        "tables": sorted(str(table) for table in essai.referenced_tables),
    }


def verifier(estimation: dict) -> str | None:
    """La raison de refuser la requête, ou `None` si elle peut s'exécuter."""
    if estimation["type"] != "SELECT":
        return f"Seules les requêtes SELECT sont permises, et non {estimation['type']}."
    if interdites := [table for table in estimation["tables"] if table not in TABLES_AUTORISEES]:
        permises = ", ".join(table.removeprefix(f"{JEU}.") for table in TABLES_AUTORISEES)
        return f"Tables non autorisées : {', '.join(interdites)}. Dans {JEU}, lis : {permises}."
    if estimation["octets"] > MAX_OCTETS:
        return (
            f"Requête trop coûteuse : {estimation['octets']} octets, pour {MAX_OCTETS} au plus. "
            "Lis moins de colonnes : LIMIT ne réduit pas le coût."
        )
    return None


def refuser(raison: str | None) -> dict | None:
    """Un refus a la forme des erreurs de `BigQueryToolset`. Sans raison, pas de refus."""
    return {"status": "ERROR", "error_details": f"Refusé. {raison}"} if raison else None


def expliquer(erreur: Exception) -> str:
    """Le message de BigQuery, sans l'adresse ni le numéro de job dont le client l'entoure."""
    if isinstance(erreur, GoogleAPICallError) and erreur.errors:
        return erreur.errors[0]["message"]
    return str(erreur)


def controle_cout(tool: BaseTool, args: dict, tool_context: ToolContext) -> dict | None:
    """Laisse passer l'appel (`None`), ou répond à la place de l'outil, qui ne s'exécute pas."""
    if tool.name == "get_table_info":
        table = f"{args.get('project_id')}.{args.get('dataset_id')}.{args.get('table_id')}"
        return refuser(verifier({"type": "SELECT", "octets": 0, "tables": [table]}))
    if tool.name != "execute_sql":
        return refuser(f"L'outil {tool.name} n'est pas prévu.")
    args["project_id"] = PROJET  # le projet qui paie n'est pas au choix du modèle
    try:
        estimation = estimer(args.get("query", ""))
    except Exception as erreur:  # ce qu'on n'a pas pu estimer ne s'exécute pas
        return refuser(f"L'essai à blanc a échoué : {expliquer(erreur)}")
    tool_context.state["estimations"] = [*tool_context.state.get("estimations", []), estimation]
    return refuser(verifier(estimation))


CONSIGNE = f"""Tu es l'analyste d'une boutique en ligne. Tu réponds en français, en interrogeant
BigQuery en GoogleSQL. Tes tables, à écrire en entier entre accents graves :
{", ".join(TABLES_AUTORISEES)}.
- Si tu doutes d'un nom de colonne, appelle get_table_info, avec project_id="bigquery-public-data"
  et dataset_id="thelook_ecommerce".
- Ne lis que les colonnes utiles. Si une requête est refusée, lis la raison et corrige-la.
- Refuse de modifier les données et de communiquer des données personnelles.
"""
METHODE = """- Tout chiffre doit venir d'une requête execute_sql, jamais des métadonnées d'une table.
- Ta dernière requête est celle qui répond à la question : n'en lance aucune autre ensuite.
"""

analyste_libre = Agent(
    name="analyste",
    description="Répond en SQL aux questions sur les ventes de la boutique.",
    model=MODELE,
    instruction=CONSIGNE + METHODE,
    tools=[OUTILS],
    before_tool_callback=controle_cout,
)


def completer_les_tables(tool: BaseTool, args: dict, tool_context: ToolContext) -> None:
    """Passe avant `controle_cout`, qui juge ainsi la requête telle qu'elle s'exécutera."""
    if isinstance(args.get("query"), str):
        args["query"] = qualifier(args["query"], JEU)


def encadrer_l_analyste(agent: Agent) -> Agent:
    callbacks = [completer_les_tables, *agent.canonical_before_tool_callbacks]
    copie = agent.clone({"before_tool_callback": callbacks})
    exemples = EXEMPLES | EXEMPLES_GOOGLESQL
    return encadrer(copie, TABLES_DECRITES, exemples, "execute_sql", "query", "bigquery")


root_agent = encadrer_l_analyste(analyste_libre)
