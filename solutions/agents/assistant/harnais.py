"""Le harnais maison : trois outils ordinaires qui ouvrent les skills à un agent."""

import asyncio
import shutil
import sys
import tempfile

from google.adk.agents import Agent
from google.adk.models import BaseLlm

from atelier.bac_a_sable import BacIndisponible, run_confined

from .chargeur import (
    SkillInvalide,
    SkillMaison,
    catalogue,
    chemin_ressource,
    lire_texte,
    lister_ressources,
)
from .encadrement import encadrer

CONSIGNE_DU_HARNAIS = """Tu es l'assistant interne d'Atelier Nord. Réponds en français.
Quand un skill du catalogue convient à la demande, charge-le avec load_skill et suis toutes ses
étapes. Sinon, dis que tu ne sais pas faire.

Catalogue :
"""


def executer_script(skill: SkillMaison, relatif: str, arguments: list[str]) -> dict:
    """Exécute un script dans le bac à sable, sur une copie jetable de son skill."""
    script = chemin_ressource(skill.dossier, relatif).relative_to(skill.dossier)
    interprete = {".py": sys.executable, ".sh": "bash"}.get(script.suffix)
    if script.parts[0] != "scripts" or not interprete:
        raise SkillInvalide(f"{relatif} n'est pas un fichier .py ou .sh de scripts/")
    with tempfile.TemporaryDirectory() as copie:
        # Un lien reste un lien : le suivre ferait entrer sa cible dans le bac à sable.
        shutil.copytree(skill.dossier, copie, symlinks=True, dirs_exist_ok=True)
        fin = run_confined([interprete, script, *arguments], copie, timeout=10)
    return {"stdout": fin.stdout, "stderr": fin.stderr, "returncode": fin.returncode}


class Harnais:
    """Ses trois méthodes publiques sont les outils de l'agent."""

    def __init__(self, skills: dict[str, SkillMaison]) -> None:
        self.skills = skills

    def _trouver(self, nom: str) -> SkillMaison:
        if nom not in self.skills:
            raise SkillInvalide(f"skill inconnu : {nom}. Choix : {', '.join(self.skills)}")
        return self.skills[nom]

    def load_skill(self, skill_name: str) -> dict:
        """Donne les instructions d'un skill du catalogue, et la liste de ses fichiers."""
        try:
            skill = self._trouver(skill_name)
        except SkillInvalide as erreur:
            return {"error": str(erreur)}
        return {"instructions": skill.corps, "resources": lister_ressources(skill)}

    def load_skill_resource(self, skill_name: str, file_path: str) -> dict:
        """Lit un fichier texte d'un skill, par exemple references/regles.md."""
        try:
            texte = lire_texte(chemin_ressource(self._trouver(skill_name).dossier, file_path), [])
        except (ValueError, OSError) as erreur:
            return {"error": str(erreur)}
        if "\0" in texte or len(texte) > 100_000:
            return {"error": f"{file_path} est binaire ou trop long : confiez-le à un script"}
        return {"content": texte}

    async def run_skill_script(self, skill_name: str, file_path: str, args: list[str]) -> dict:
        """Exécute un script d'un skill. args : un argument par élément, comme ["--n", "3"]."""
        if not isinstance(args, list):
            return {"error": 'args doit être une liste, comme ["--n", "3"]'}
        try:
            skill = self._trouver(skill_name)
            return await asyncio.to_thread(executer_script, skill, file_path, args)
        except (ValueError, OSError, BacIndisponible) as erreur:
            return {"error": str(erreur)}


def construire_harnais(skills: dict[str, SkillMaison], model: str | BaseLlm) -> Agent:
    """Un agent qui a le catalogue dans sa consigne, et va chercher le reste."""
    harnais = Harnais(skills)
    return Agent(
        name="assistant",
        model=model,
        # Une fonction, pour qu'ADK ne cherche pas dans l'état les {accolades} d'une description.
        instruction=lambda _: CONSIGNE_DU_HARNAIS + catalogue(skills),
        tools=[harnais.load_skill, harnais.load_skill_resource, harnais.run_skill_script],
    )


def harnais_encadre(skills: dict[str, SkillMaison], model: str | BaseLlm) -> Agent:
    """Le même agent, que le code mène pas à pas : un petit modèle lui suffit."""
    descriptions = {nom: skill.description for nom, skill in skills.items()}
    return encadrer(construire_harnais(skills, model), descriptions)
