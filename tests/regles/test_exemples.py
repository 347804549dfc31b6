"""Les boutons de la boîte de discussion."""

import asyncio

import pytest
from google.adk.agents import Agent

from atelier import ModeleFaux, ModeleScripte, discuter, donnees
from atelier.modeles.par_regles import AVEU
from solutions.agents.assistant.agent import build_agent
from solutions.agents.assistant.chargeur import decouvrir
from solutions.agents.assistant.harnais import harnais_encadre
from tests.regles.outils import LISTES, agent, definir, dire

AGENTS = "guide repetiteur poli tuteur assistant analyste documentaliste achats accueil sav harnais"


def boutons(qui, **reglages):
    return [bouton.description for bouton in discuter(qui, **reglages).exemples]


@pytest.mark.parametrize("nom", AGENTS.split())
def test_chaque_bouton_est_compris_de_son_agent(nom):
    skills = decouvrir(donnees("skills"))[0]
    qui = harnais_encadre(skills, ModeleFaux()) if nom == "harnais" else agent(nom)
    assert len(boutons(qui)) >= 2 and ("Qui es-tu ?" in boutons(qui)) == (nom == "poli")
    for message in boutons(qui):
        for question in ["", LISTES] if nom == "tuteur" else [""]:
            trace = dire(qui, message, question)
            assert trace.exception is None and AVEU not in repr(trace)
            assert "Il me faudrait" not in repr(trace)


def test_rien_n_est_propose_sans_l_outil_ou_le_skill(tmp_path):
    assert "J'ai eu 17 sur 25" in boutons(agent("repetiteur"))
    assert "J'ai eu 17 sur 25" not in boutons(agent("repetiteur").clone({"tools": [definir]}))
    (tmp_path / "cantine").mkdir()
    (tmp_path / "cantine/SKILL.md").write_text("---\nname: cantine\ndescription: Menu.\n---\nRiz.")
    assert boutons(build_agent(tmp_path, ModeleFaux())) == boutons(agent("poli"))


def test_un_script_n_a_pas_de_bouton_et_un_vrai_modele_a_ceux_du_faux():
    assert boutons(Agent(name="a", model=ModeleScripte(["Oui."]))) == []
    assert boutons(agent("guide").clone({"model": "un-vrai-modele"})) == boutons(agent("guide"))
    assert boutons(agent("guide"), exemples=["Le mien"]) == ["Le mien"]


def test_un_clic_envoie_le_message_sans_effacer_le_brouillon():
    async def cliquer():
        boite = discuter(agent("poli"))
        boite.champ.value = "un brouillon"
        boite.exemples[0].click()
        boite.exemples[1].click()  # un tour est déjà en cours
        await asyncio.sleep(0)  # les clics passent par la boucle du noyau
        await boite._tache
        return boite

    boite = asyncio.run(cliquer())
    assert "un marin" in boite.fil.value and "Camille" not in boite.fil.value
    assert boite.champ.value == "un brouillon"
