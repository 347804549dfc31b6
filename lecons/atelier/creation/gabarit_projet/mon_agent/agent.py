"""L'agent : sa consigne et ses outils. C'est le fichier à modifier en premier."""

from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.models.base_llm import BaseLlm
from google.adk.plugins.save_files_as_artifacts_plugin import SaveFilesAsArtifactsPlugin
from google.genai import types

from .guide import guider, relire
from .modeles import choisir_modele
from .plafond import Plafond

CONSIGNE = """\
Tu renseignes tes collègues sur le stock de fournitures du bureau.
Pour connaître le stock d'un article, appelle consulter_le_stock : n'invente aucune quantité.
Donne-lui l'article au singulier : gomme, et non gommes.
À un salut, réponds en proposant ton aide.
Tu ne peux pas lire les pièces jointes.
Réponds en français, en une phrase."""

STOCK = {"agrafeuse": 3, "cahier": 42, "crayon": 120, "règle": 0}  # des données fictives


def consulter_le_stock(article: str) -> dict:
    """Donne la quantité en stock d'un article de bureau.

    Args:
        article: Le nom de l'article, en français et au singulier.
    """
    nom = str(article).strip().lower()  # ADK ne vérifie pas le type des arguments
    if nom not in STOCK:
        return {"erreur": f"Article inconnu : {article}.", "articles": sorted(STOCK)}
    return {"article": nom, "quantité": STOCK[nom]}


def creer_app(modele: BaseLlm) -> App:
    """Les tests passent ici leur propre modèle."""
    agent = Agent(
        name="mon_agent",
        model=modele,
        description="Renseigne sur le stock de fournitures.",
        instruction=CONSIGNE,
        tools=[consulter_le_stock],
        generate_content_config=types.GenerateContentConfig(temperature=0, max_output_tokens=1024),
        before_model_callback=guider,
        after_model_callback=relire,
    )
    # Une pièce jointe est rangée dans les artefacts : le modèle n'en reçoit que le nom.
    pieces = SaveFilesAsArtifactsPlugin(attach_file_reference=False)
    return App(name="mon_agent", root_agent=agent, plugins=[pieces, Plafond(appels=8)])


app = creer_app(choisir_modele())
root_agent = app.root_agent
