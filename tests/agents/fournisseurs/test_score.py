"""Le barème et le contrôle de la note, sans ADK."""

from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from solutions.agents.fournisseurs import agent
from solutions.agents.fournisseurs.agent import SOURCES, calculer_score, verifier_note

# Motif : source, champ, points, dernière valeur sans risque, première valeur à risque.
BAREME = {
    "procédure collective en cours": ("registre", "procedure_collective", 40, False, True),
    "endettement supérieur à 2": ("finances", "ratio_endettement", 20, 2, 2.01),
    "dernier résultat net négatif": (
        "finances", "resultat_net_k_eur", 10, {"2025": 0, "2024": -9}, {"2025": -1, "2024": 9}),
    "chiffre d'affaires en baisse de plus de 15 %": (
        "finances", "chiffre_affaires_k_eur", 15,
        {"2025": 850, "2024": 1000, "2023": 5000}, {"2025": 849, "2024": 1000, "2023": 10}),
    "retards de paiement supérieurs à 45 jours": ("finances", "retard_paiement_jours", 10, 45, 46),
    "au moins 3 litiges en cours": ("reputation", "litiges_en_cours", 10, 2, 3),
    "instabilité de la direction": ("registre", "changements_direction_3_ans", 10, 2, 3),
    "aucune certification": ("registre", "certifications", 5, ["ISO 9001"], []),
    "sanctions internationales": ("reputation", "sanctions_internationales", 100, False, True),
    "société de moins de 2 ans": ("registre", "anciennete_annees", 10, 2, 1),
    "plus de la moitié des ventes à un seul client": ("finances", "part_premier_client_pct", 10, 50, 51),
    "note des clients inférieure à 3 sur 5": ("reputation", "note_clients_sur_5", 10, 3, 2.9),
}  # fmt: skip
MOTIFS = st.sampled_from(list(BAREME))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "non", "3,4"]),
    lambda valeurs: (
        st.lists(valeurs, max_size=3)
        | st.dictionaries(st.sampled_from(["2024", "2025", "n/a", 2023]), valeurs)
    ),
    max_leaves=4,
)
RETOUCHES = st.dictionaries(MOTIFS, JSON, max_size=4)
propriete = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))


def dossier(risques=(), retouches=None):
    sources = {source: {} for source in SOURCES}
    for motif, (source, champ, _, sain, risque) in BAREME.items():
        valeur = risque if motif in risques else (retouches or {}).get(motif, sain)
        sources[source][champ] = deepcopy(valeur)
    return sources


def test_douze_regles():
    assert [regle.motif for regle in agent.REGLES] == list(BAREME)
    assert calculer_score(**dossier()) == {"score": 0, "niveau": "faible", "motifs": []}


@pytest.mark.parametrize("motif", BAREME)
def test_chaque_regle_a_son_seuil(motif):
    resultat = calculer_score(**dossier([motif]))
    assert (resultat["score"], resultat["motifs"]) == (BAREME[motif][2], [motif])


@pytest.mark.parametrize(
    ("rangs", "score", "niveau"),
    [([1], 20, "faible"), ([1, 7], 25, "moyen"), ([0, 7], 45, "moyen"), ([0, 2], 50, "élevé")],
)
def test_seuils_des_niveaux(rangs, score, niveau):
    resultat = calculer_score(**dossier([list(BAREME)[rang] for rang in rangs]))
    assert (resultat["score"], resultat["niveau"]) == (score, niveau)


@propriete
@given(st.sets(MOTIFS))
def test_le_score_est_la_somme_plafonnee(risques):
    attendu = min(100, sum(BAREME[motif][2] for motif in risques))
    assert calculer_score(**dossier(risques))["score"] == attendu


@propriete
@given(st.sets(MOTIFS), RETOUCHES, st.dictionaries(st.sampled_from(SOURCES), JSON))
def test_toute_entree_donne_un_score_borne_sans_etre_modifiee(risques, retouches, remplacees):
    sources = dossier(risques, retouches) | remplacees
    avant = repr(sources)
    resultat = calculer_score(**sources)
    assert 0 <= resultat["score"] <= 100 and repr(sources) == avant
    for source in remplacees:
        assert resultat["niveau"] != "faible"
        assert any(f": {source} (" in motif for motif in resultat["motifs"])


@propriete
@given(st.sets(MOTIFS, max_size=5), RETOUCHES, MOTIFS)
def test_un_risque_de_plus_ne_baisse_jamais_le_score(risques, retouches, ajout):
    retouches.pop(ajout, None)  # sinon l'ajout comblerait aussi une lacune
    avant = calculer_score(**dossier(risques, retouches))
    apres = calculer_score(**dossier(risques | {ajout}, retouches))
    assert apres["score"] >= avant["score"] and {*avant["motifs"], ajout} == set(apres["motifs"])


@pytest.mark.parametrize("valeur", [None, "non", float("nan"), -1, {"dernier": 3}])
def test_un_champ_illisible_est_nomme(valeur):
    for motif, (source, champ, *_) in BAREME.items():
        resultat = calculer_score(**dossier(retouches={motif: valeur}))
        assert resultat["niveau"] == "moyen"
        assert resultat["motifs"] == [f"données manquantes ou illisibles : {source} ({champ})"]


@pytest.mark.parametrize(
    ("note", "ecart"),
    [
        ("Score : 100/100\nNiveau : élevé\nRecommandation : ÉCARTER", None),
        ("**Niveau :** Élevé. **Recommandation** : ecarter. Clients : 3,1/5.", None),
        ("Recommandation\N{NO-BREAK SPACE}: *retenir*", "recommandation retenir"),
        ("À RETENIR. Recommandation : ÉCARTER", "recommandation RETENIR"),
        ("Un risque faible. Recommandation : ÉCARTER", "niveau faible"),
        ("Noté 10 / 100. Recommandation : ÉCARTER", "score 10"),
        ("Un score de 12. Recommandation : ÉCARTER", "score 12"),
        ("", "n'y figure pas"),
    ],
)
def test_controle_de_la_note(note, ecart):
    ecarts = verifier_note(note, {"score": 100, "niveau": "élevé"})
    assert [ecart in trouve for trouve in ecarts] == ([True] if ecart else [])
