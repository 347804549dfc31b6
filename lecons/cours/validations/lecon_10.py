"""Leçon 10 : `SkillToolset`."""

from typing import Any

from google.adk.agents import Agent
from google.adk.skills import Frontmatter, Skill, SkillRegistry, load_skills_from_dir
from google.adk.tools.skill_toolset import SkillToolset

from atelier import donnees
from atelier.execution import Conversation, Requete
from atelier.exercices import Epreuve, validation
from atelier.exercices.epreuve import montrer
from atelier.modeles.demande import appel
from atelier.modeles.script import ModeleScripte

BOIS = ["chene", "hetre", "noyer", "frene", "erable", "merisier", "orme"]
EPHEMERE = "csv-data-profiler"


def _conversation(toolset: SkillToolset, etapes: list[Any], **options: Any) -> Conversation:
    agent = Agent(
        name="essai", model=ModeleScripte([*etapes, "Fait.", "De rien."]), tools=[toolset]
    )
    return Conversation(agent, **options)


@validation("skill-en-memoire")
async def en_memoire(e: Epreuve) -> None:
    en_skill = e.fonction("en_skill")
    machines = e.alea.sample(["scie", "toupie", "raboteuse", "ponceuse", "presse", "tour"], 3)
    fiches = {nom: f"Restez à {e.alea.randint(20, 99)} cm ({nom})." for nom in machines}
    for machine in machines[:2]:
        chemin = f"references/{machine}.md"
        with e.cas(f"Quand le modèle charge le skill, puis demande `{chemin}`"):
            skill = await e.appeler(en_skill, dict(fiches))
            constat = f"votre fonction renvoie {montrer(skill)}"
            e.exiger(isinstance(skill, Skill), constat, "un `Skill`")
            e.egal(skill.name, "securite", "le skill s'appelle")
            etapes = [
                appel("load_skill", skill_name="securite"),
                appel("load_skill_resource", skill_name="securite", file_path=chemin),
            ]
            trace = await _conversation(SkillToolset([skill]), etapes).dire("La fiche ?")
            corps, lue = trace.resultats[0]["instructions"], trace.resultats[1]
            e.exiger(chemin in corps, f"le corps est {montrer(corps)}", "qu'il cite ce chemin")
            e.exiger(fiches[machine] not in corps, "le corps recopie la fiche", "son seul chemin")
            connues = montrer(trace.resultats[0].get("resources", []))
            e.exiger("content" in lue, f"ADK ne connaît que {connues}", "le texte de la fiche")
            contenu = str(lue["content"])
            e.exiger(
                [nom for nom in fiches if fiches[nom] in contenu] == [machine],
                f"il lit {montrer(contenu)}",
                f"{montrer(fiches[machine])}, sans les autres fiches",
            )


@validation("skill-sur-mesure")
async def sur_mesure(e: Epreuve) -> None:
    equiper = e.fonction("equiper")

    def outil() -> dict:
        """Donne le stock."""
        return {"planches": 12}

    outil.__name__ = nom = f"stock_de_{e.alea.choice(BOIS)}"
    for site in (f"Lille-{e.alea.randint(2, 99)}", None):
        with e.cas(f"Avec `user:site` à « {site} »" if site else "Avec un salarié sans site"):
            toolset = await e.appeler(equiper, outil)
            constat = f"votre fonction renvoie {montrer(toolset)}"
            e.exiger(isinstance(toolset, SkillToolset), constat, "un `SkillToolset`")
            e.egal([skill.name for skill in toolset.skills], ["stock"], "ses skills sont")
            etapes, etat = (
                [appel("load_skill", skill_name="stock")],
                {"user:site": site} if site else {},
            )
            trace = await _conversation(toolset, etapes, etat=etat).dire("Le stock ?")
            corps = trace.resultats[0].get("instructions", "")
            for mot in filter(None, (nom, site)):
                e.exiger(
                    mot in corps, f"le modèle lit {montrer(corps)}", f"un corps qui cite {mot}"
                )
            avant, apres = ([o["name"] for o in requete.outils] for requete in trace.requetes)
            attendu = "un outil déclaré après `load_skill`, et pas avant"
            e.exiger(nom not in avant, f"`{nom}` est déclaré dès le départ", attendu)
            e.exiger(nom in apres, f"`{nom}` n'est jamais déclaré au modèle", attendu)


class _Source(SkillRegistry):
    """Un registre dont la description de chaque skill est le seul mot qui le fait trouver."""

    def __init__(self, descriptions: dict[str, str]) -> None:
        self._fiches = {n: Frontmatter(name=n, description=d) for n, d in descriptions.items()}

    async def search_skills(self, *, query: str) -> list[Frontmatter]:
        return [fiche for fiche in self._fiches.values() if fiche.description == query]

    async def get_skill(self, *, name: str) -> Skill:
        return Skill(frontmatter=self._fiches[name], instructions=f"Corps de {name}.")


@validation("skill-registre")
async def registre(e: Epreuve) -> None:
    classe = e.fonction("RegistreApprouve")
    relu, inconnu, autre = e.alea.sample(BOIS, 3)
    source = _Source({relu: "scier", inconnu: "scier", autre: "vernir"})
    registre = classe(source, {relu, autre})

    # ADK change toute exception d'un registre en message : l'appel direct en montre la ligne.
    with e.cas(f"Quand la source trouve {relu}, approuvé, et {inconnu}, qui ne l'est pas"):
        await registre.search_skills(query="scier")
        etapes = [appel("search_skills", query="scier")]
        trace = await _conversation(SkillToolset(registry=registre), etapes).dire("Cherche.")
        retour = trace.resultats[0]
        e.exiger(
            "error" not in retour, f"ADK répond {montrer(retour)}", "une liste de `Frontmatter`"
        )
        e.egal([fiche["name"] for fiche in retour["result"]], [relu], "le modèle trouve")
    for nom, permis in ((autre, True), (inconnu, False)):
        statut = "approuvé" if permis else "non approuvé"
        with e.cas(f"Quand le modèle charge {nom}, {statut}, sans l'avoir cherché"):
            if permis:
                skill = await registre.get_skill(name=nom)
                constat = f"`get_skill` renvoie {montrer(skill)}"
                e.exiger(isinstance(skill, Skill), constat, "le `Skill` de la source")
            etapes = [appel("load_skill", skill_name=nom)]
            trace = await _conversation(SkillToolset(registry=registre), etapes).dire("Charge.")
            lu = f"Corps de {nom}." in str(trace.requetes[-1])
            constat = "il reçoit son corps" if lu else "il ne reçoit pas son corps"
            e.exiger(lu == permis, constat, "ce corps" if permis else "un refus")


def _corps_lus(requete: Requete) -> list[str]:
    parties = [partie for contenu in requete.historique for partie in contenu["parts"]]
    retours = [p["function_response"]["response"] for p in parties if "function_response" in p]
    return [retour.get("instructions", "") for retour in retours]


@validation("skill-ephemere")
async def ephemere(e: Epreuve) -> None:
    toolset = e.valeur("toolset", SkillToolset, "un `SkillToolset`")
    corps = {skill.name: skill.instructions for skill in load_skills_from_dir(donnees("skills"))}
    noms = e.alea.sample(sorted(corps), len(corps))
    conversation = _conversation(toolset, [appel("load_skill", skill_name=nom) for nom in noms])
    premier = _corps_lus((await conversation.dire("Charge tous les skills.")).requetes[-1])
    second = _corps_lus((await conversation.dire("Merci.")).requetes[0])

    def absents(lus: list[str]) -> str:
        return ", ".join(f"`{nom}`" for nom in sorted(corps) if corps[nom] not in lus)

    with e.cas("Au tour qui charge les skills", "le corps de chacun des skills de `skills`"):
        e.exiger(not absents(premier), f"il manque le corps de {absents(premier)}")
    with e.cas("Au tour suivant", "qu'il ait laissé place à `status: unloaded`"):
        eteint = all(outil.name != "unload_skill" for outil in await toolset.get_tools())
        piste = " : le drapeau `SKILL_LIFECYCLE` était-il allumé avant de construire le toolset ?"
        constat = f"le corps de `{EPHEMERE}` est toujours dans la requête"
        e.exiger(corps[EPHEMERE] not in second, constat + piste * eteint)
    with e.cas("Au tour suivant", "que les autres skills restent chargés"):
        perdus = absents([*second, corps[EPHEMERE]])
        e.exiger(not perdus, f"la requête a aussi perdu {perdus}")
