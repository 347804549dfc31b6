import pytest

from atelier import dossier_personnel as dossier_de_l_apprenant
from cours.projet.dossier import preparer
from tests import cahiers


@pytest.fixture
def projet(dossier_personnel):
    """Le dossier que laissent les cellules `%%writefile` du corrigé."""
    dossier = dossier_de_l_apprenant("lecon_18", "sav")
    preparer(dossier, racine=dossier.parent)
    for cellule in cahiers.corrige("18").cells:
        entete, _, code = cellule.source.partition("\n")
        if entete.startswith("%%writefile"):
            (dossier / entete.rpartition("/")[2].strip('"')).write_text(code, encoding="utf-8")
    return dossier
