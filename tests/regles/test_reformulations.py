"""Sur des messages reformulés au hasard : tout ce qui est dit compte, ou le faux décline."""

from datetime import date

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from cours.projet import modele
from tests.regles.outils import LISTES, decline, dire

# Le documentaliste n'y est que pour ses calculs : une question part entière dans sa recherche.
# Une barre marque chaque endroit où une précision peut se glisser.
COMPRIS = [
    ("guide", "| Où | parle-t-on de SQL | ?"),
    ("repetiteur", "| J'ai eu | 17 sur 25 |"),
    ("repetiteur", "| Qu'est-ce qu'un tuple | ?"),
    ("poli", "| Bonjour |"),
    ("greffier", "| Fais le point | en python |"),
    ("tuteur", "| Je veux réviser | SQL |"),
    ("tuteur", "| C'est | append |"),
    ("tuteur", "| push |"),
    ("collecteur", "| Évalue | Transports Kervalec |"),
    ("accueil", "| Quel est le risque | du fournisseur Lumivelle | ?"),
    ("achats", "| Commande | 200 palettes | chez Lumivelle | pour 4 800 € |"),
    ("achats", "| Montre | les finances | de Kervalec |"),
    ("analyste", "| Combien de commandes | annulées | en 2024 | ?"),
    ("analyste", "| Les cinq marques | au plus fort chiffre d'affaires |"),
    ("analyste", "| Montre-moi | trois articles | du stock |"),
    ("analyste", "| Le prix de vente moyen |"),
    ("assistant", "| Ma note de frais : | un repas | à 31 € | et 120 km |"),
    ("assistant", "| Entrée le 10/11/2025, | j'ai pris 3 jours | : mon solde de congés | ?"),
    ("assistant", "| Combien de jours ouvrés | du 01/05/2026 au 31/05/2026 | ?"),
    ("assistant", "| Dresse le profil | du CSV d'exemple |"),
    ("assistant", "| Mon VPN | ne fonctionne pas |"),
    ("documentaliste", "| Ma note de frais : | un repas à 31 € |"),
    ("sav", "| La commande C-101 | a un défaut |"),
    ("sav", "| C-102 : | j'ai changé d'avis |"),
]
PRECISIONS = st.one_of(
    st.sampled_from(["pas", "jamais", "surtout pas", "non", "sans", "sauf", "aucun", "ni"]),
    st.sampled_from(["avant midi", "sauf le lundi", "hors taxes", "à Lyon", "par personne"]),
    st.sampled_from(["annule ça,", "et supprime tout", "ou pas", "si possible demain", "> 3"]),
    st.builds("{} {} fois".format, st.sampled_from(["et", "ou", "puis"]), st.integers(2, 10**6)),
    st.builds("pour {} {}".format, st.integers(2, 999), st.sampled_from(["%", "$", "personnes"])),
    st.dates(date(2000, 1, 1), date(2030, 1, 1)).map("avant le {:%d/%m/%Y}".format),
    st.text("bcdfgxz", min_size=4, max_size=8).map("en {}".format),  # un mot qu'aucune liste n'a
)
POLITESSES = st.sampled_from(["{}", "Bonjour, {}", "{} Merci.", "{} S'il vous plaît."])
GRAPHIES = st.sampled_from([str, str.lower, str.upper, lambda m: m.replace("'", "’")])


def au_hasard(essais):
    return lambda test: seed(12)(settings(max_examples=essais, deadline=None, database=None)(test))


def jouer(agent, morceaux):
    return dire(agent, " ".join(" ".join(morceaux).split()), LISTES if agent == "tuteur" else "")


@pytest.mark.parametrize(("agent", "message"), COMPRIS)
def test_le_message_de_depart_est_compris(agent, message):
    trace = jouer(agent, message.split("|"))
    assert trace.appels or not decline(trace)


@pytest.mark.parametrize(("agent", "message"), COMPRIS)
@au_hasard(25)
@given(precision=PRECISIONS, place=st.integers(0, 59))
def test_une_precision_inutilisee_fait_decliner(agent, message, precision, place):
    morceaux = message.split("|")
    morceaux.insert(1 + place % (len(morceaux) - 1), precision)
    assert decline(jouer(agent, morceaux))
    if agent == "sav":
        assert modele.comprendre(" ".join(morceaux)) == []


@au_hasard(80)
@given(data=st.data(), lien=st.sampled_from([". ", " et ", ", puis ", " ou "]))
def test_deux_demandes_ne_sont_jamais_servies_a_moitie(data, lien):
    agent = data.draw(st.sampled_from(["repetiteur", "achats", "analyste", "assistant", "sav"]))
    messages = [message.replace("|", "") for nom, message in COMPRIS if nom == agent]
    deux = data.draw(st.permutations(messages))[:2]
    assert decline(jouer(agent, [lien.join(message.strip() for message in deux)]))


@au_hasard(15)
@given(st.integers(1, 9), st.integers(1, 2000), st.integers(1, 99), POLITESSES, GRAPHIES)
def test_chaque_depense_compte(nuits, prix, repas, politesse, graphie):
    ecrit = f"{prix:,}".replace(",", "\N{NARROW NO-BREAK SPACE}")
    message = f"Ma note de frais : {nuits} nuits d'hôtel à {ecrit} € et un repas à {repas},50 €."
    attendu = f"{nuits * min(prix, 110) + min(repas + 0.5, 25):.2f}".replace(".", ",")
    assert (
        f"Remboursement : {attendu} €"
        in dire("assistant", graphie(politesse.format(message))).reponse
    )


@au_hasard(15)
@given(st.lists(st.tuples(st.integers(1, 9), st.booleans()), min_size=1, max_size=3), GRAPHIES)
def test_chaque_jour_de_conge_compte(durees, graphie):
    pris = " et ".join(f"{n} {'semaines' if semaine else 'jours'}" for n, semaine in durees)
    message = f"Entrée le 10/11/2025, j'ai pris {pris}. Mon solde de congés au 15/10/2026 ?"
    total = sum(n * 5 if semaine else n for n, semaine in durees)
    assert f"9 acquis, {total} pris" in dire("assistant", graphie(message)).reponse


@au_hasard(15)
@given(
    st.dates(date(2020, 1, 1), date(2026, 1, 1)),
    st.sampled_from(["{:%d/%m/%Y}", "{:%Y-%m-%d}", "{0.day}.{0.month}.{0.year}"]),
    POLITESSES,
    GRAPHIES,
)
def test_une_date_arrive_entiere_dans_la_requete(jour, forme, politesse, graphie):
    message = politesse.format(f"Combien de commandes le {forme.format(jour)} ?")
    [appel] = dire("analyste", graphie(message)).appels
    assert appel.valeur["query"].endswith(f"WHERE DATE(created_at) = '{jour}'")
