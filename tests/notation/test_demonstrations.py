"""Une démonstration n'est abrégée que si elle est déclarée, et si la copie n'y touche pas."""

import pytest

from atelier.cours import cours_courant
from atelier.notation import demonstrations
from atelier.notation.demonstrations import Declaration, abreger, code_de, definitions
from atelier.notation.lecture import lire
from atelier.notation.plan import planifier
from atelier.notation.shell import variable_sautee
from atelier.originaux.reference import Reference, reference
from tests.notation.copies import Cahier

LECON = reference("02")
COURBE = next(nom for nom, code in code_de(LECON).items() if "courbe(" in code)
DECLARATION = Declaration({COURBE: ["niveaux", "trace"]})


def abregees(cahier):
    operations = planifier(lire(bytes(cahier)), LECON).operations
    return [o.sautees for o in abreger(operations, LECON, DECLARATION) if o.sautees]


def test_une_copie_ordinaire_est_abregee():
    cahier = Cahier().signer("Zoé").avant_la_reponse("def aide(trace):\n    return trace")
    assert abregees(cahier) == [("niveaux", "trace")]


@pytest.mark.parametrize(
    "cahier",
    [
        Cahier().avant_la_reponse("def aide():\n    return niveaux"),
        Cahier().avant_la_reponse("x = _"),
        Cahier().avant_la_reponse("x = globals()"),
        Cahier().avant_la_reponse("def ajuster_niveau(*_):\n    return 1, []"),
        Cahier().avant_la_reponse("from math import *"),
        Cahier().ecrire(COURBE, "niveaux = []"),
        Cahier().retirer("quiz-"),
    ],
)
def test_dans_le_doute_tout_est_execute(cahier):
    assert abregees(cahier) == []


def test_une_variable_lue_a_travers_une_fonction_de_la_lecon_compte_aussi():
    cellules = ["def f():\n    return g()", "def g():\n    return base", "autre = 1"]
    assert demonstrations.atteints({"f"}, cellules) == {"f", "g", "base"}


def test_une_variable_sautee_previent_des_qu_on_s_en_sert():
    def prevenir():
        raise LookupError

    sautee = variable_sautee(prevenir)
    for usage in (len, str, bool, list, lambda x: x.etat, lambda x: 1 + x, lambda x: x == 1):
        with pytest.raises(LookupError):
            usage(sautee)


def test_il_ne_reste_que_les_definitions():
    code = "import os\nN = 3\nx = f(N)\n@cache\ndef g():\n    pass\nawait g()"
    assert definitions(code) == "import os\nN = 3\n\n@cache\ndef g():\n    pass"


def test_une_declaration_perimee_ou_abimee_ne_compte_pas(tmp_path, monkeypatch):
    fichier, cours = tmp_path / "02.json", cours_courant()
    monkeypatch.setattr(demonstrations, "fichier", lambda *_: fichier)
    assert demonstrations.lire(cours, LECON) is None
    texte = f'{{"empreinte": "{demonstrations.empreinte(LECON)}", "cellules": {{}}, "modules": []}}'
    fichier.write_text(texte)
    assert demonstrations.lire(cours, LECON) == Declaration()
    changee = Reference(LECON.lecon, Cahier(vierge=True).ecrire(COURBE, "x = 1").notebook, True)
    assert demonstrations.lire(cours, changee) is None
    fichier.write_text(texte[:-9])
    assert demonstrations.lire(cours, LECON) is None
