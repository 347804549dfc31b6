import pytest

from tests.regles.outils import decline, dire


@pytest.mark.parametrize(
    ("courriel", "categorie", "article"),
    [
        ("Bonjour, ma commande C-302 est arrivée cassée.", "defaut", "Table basse"),
        ("Ma commande C-303 n'est pas arrivée. Cordialement", "livraison", "Étagère"),
        ("Il me faut la facture de la commande C-999.", "facture", "n'existe pas"),
    ],
)
def test_un_courriel_est_classe_et_sa_commande_consultee(courriel, categorie, article):
    trace = dire("courrier", courriel)
    assert trace.etat["categorie"] == categorie and article in trace.reponse


def test_un_courriel_a_moitie_compris_n_est_pas_classe():
    assert decline(dire("courrier", "Ma commande C-302 est arrivée cassée, mais je la garde."))
