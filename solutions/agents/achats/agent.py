"""L'agent des achats : ses outils viennent d'un serveur MCP, et une grosse commande attend un accord."""

from functools import cache

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import BaseTool
from google.adk.tools.base_toolset import BaseToolset
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams
from google.genai import types

from atelier.execution.serveur import Serveur, servir
from atelier.modeles import choisir_modele

from .encadrement import guider, verifier
from .serveur import construire_serveur

CONSIGNE = """Tu es l'agent des achats d'Atelier Nord. Réponds en français, d'après tes outils.
Ne passe une commande que si l'utilisateur la demande. Si elle est refusée, ne la repasse pas.
Si une commande reste sans réponse, dis qu'il faut vérifier le carnet avant de la repasser."""
INDISPONIBLE = "Le service des fournisseurs est indisponible."


def exige_un_accord(montant: object = 0) -> bool:
    return not (isinstance(montant, int | float) and montant <= 1000)


def signaler_la_panne(
    callback_context: CallbackContext, llm_request: LlmRequest
) -> LlmResponse | None:
    retours = [partie.function_response for partie in llm_request.contents[-1].parts or []]
    if any("MCP" in str((r.response or {}).get("error")) for r in retours if r):
        doute = "Votre demande a peut-être abouti : vérifiez avant de la répéter."
        return LlmResponse(content=types.ModelContent(f"{INDISPONIBLE} {doute}"))
    if "lire_rubrique" not in llm_request.tools_dict:
        return LlmResponse(content=types.ModelContent(INDISPONIBLE))
    return None


@cache
def lancer_le_serveur() -> Serveur:
    """Pour tenir en une commande, l'agent lance lui-même son serveur, sur un port libre."""
    application = construire_serveur().streamable_http_app(stateless_http=True, json_response=True)
    return servir(__name__, lambda port: application)


class OutilsDuServeur(BaseToolset):
    """Les outils du serveur MCP, qui ne démarre que lorsque l'agent les demande."""

    mcp: McpToolset | None = None

    async def get_tools(self, readonly_context: ReadonlyContext | None = None) -> list[BaseTool]:
        if self.mcp is None:
            adresse = f"{lancer_le_serveur().url}/mcp"
            self.mcp = McpToolset(
                connection_params=StreamableHTTPConnectionParams(url=adresse, timeout=30),
                tool_filter=["lister_fournisseurs", "lire_rubrique", "passer_commande"],
                require_confirmation=exige_un_accord,
            )
        return await self.mcp.get_tools(readonly_context)

    async def close(self) -> None:
        if self.mcp is not None:
            await self.mcp.close()


root_agent = Agent(
    name="achats",
    model=choisir_modele(regles=["achats"]),
    description="Consulte les dossiers des fournisseurs et passe les commandes.",
    instruction=CONSIGNE,
    tools=[OutilsDuServeur()],
    before_model_callback=[signaler_la_panne, guider],
    after_model_callback=verifier,
)
