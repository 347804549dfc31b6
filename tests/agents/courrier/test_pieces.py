import asyncio
import csv
import io

import pytest
from google.adk.agents import Agent
from google.adk.artifacts import FileArtifactService, InMemoryArtifactService
from google.genai import types
from pypdf import PdfWriter

from atelier import Conversation, ModeleFaux, ModeleScripte, appel, donnees
from atelier.service.fichiers import (
    TAILLE_MAX,
    PieceRefusee,
    piece_jointe,
)
from scripts.fabriquer_les_pieces import ecrire_un_pdf
from solutions.agents.courrier import lecteurs, pieces, tableaux
from solutions.agents.courrier.commandes import consulter_la_commande
from solutions.agents.courrier.tri import classer_le_courriel
from tests.regles.outils import decline

CSV, PDF, PNG = (f.read_bytes() for f in sorted(donnees("courrier", "pieces").iterdir()))
TEXTE = "pièce;prix\nŒillet fêlé;2,50 €"


def brute(nom, octets, mime="application/octet-stream"):
    """Une pièce qui n'est passée par aucun contrôle, comme en envoie `adk web`."""
    return types.Part(inline_data=types.Blob(display_name=nom, data=octets, mime_type=mime))


def dire(conversation, *parties):
    return asyncio.run(conversation.dire(types.UserContent(list(parties))))


@pytest.fixture
def ouvrir(tmp_path):
    def ouvrir(*script, **reglages):
        regles = ModeleFaux(regles=["courrier", "courrier_pieces"])
        agent = Agent(
            name="courrier",
            model=ModeleScripte([*script, "Fait."]) if script else regles,
            instruction=pieces.CONSIGNE,
            tools=[
                classer_le_courriel,
                consulter_la_commande,
                *pieces.OUTILS,
                tableaux.produire_un_tableau,
            ],
        )
        fichiers = FileArtifactService(tmp_path / "fichiers")
        return Conversation(agent, plugins=pieces.PLUGINS, artifact_service=fichiers, **reglages)

    return ouvrir


@pytest.fixture
def lire(ouvrir):
    def lire(nom, *contenus, **arguments):
        conversation = ouvrir(appel("lire_une_piece", nom=nom, **arguments))
        return dire(conversation, "Lis.", *(brute(nom, c) for c in contenus)).resultats[0]

    return lire


def tableau_produit(conversation, nom):
    piece = conversation.runner.artifact_service.load_artifact(
        app_name="atelier", user_id="vous", session_id=conversation.session_id, filename=nom
    )
    octets = asyncio.run(piece).inline_data.data
    assert octets.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(octets.decode("utf-8-sig"), newline=""), delimiter=";"))


@pytest.mark.parametrize(
    ("nom", "octets", "mime"),
    [
        ("colis.CSV", CSV, "text/csv"),
        ("Facture n°12 (copie).pdf", PDF, "application/pdf"),
        ("Capture d’écran à 10.00.png", PNG, "image/png"),
        ("photo.jpeg", b"\xff\xd8\xff\xe0\0\x10JFIF", "image/jpeg"),
        ("plein.txt", b"a" * TAILLE_MAX, "text/plain"),
    ],
    ids=lambda valeur: valeur if isinstance(valeur, str) else "",
)
def test_une_piece_acceptee_reste_intacte(nom, octets, mime):
    blob = piece_jointe(nom, octets).inline_data
    assert (blob.display_name, blob.data, blob.mime_type) == (nom, octets, mime)


def test_un_nom_venu_d_un_mac_s_ecrit_comme_on_le_tape():
    piece = piece_jointe("e\u0301cran 10\u202fh.png", PNG)
    assert piece.inline_data.display_name == "écran 10 h.png"


@pytest.mark.parametrize(
    ("nom", "octets", "cause"),
    [
        ("gros.txt", b"a" * (TAILLE_MAX + 1), "dépasse 5 Mo"),
        ("vide.csv", b"", "est vide"),
        ("table.pdf", PNG, "est un fichier .png"),
        ("table", PNG, "est un fichier .png"),
        ("facture.pdf", CSV, "n'est pas celui qu'annonce"),
        ("classeur.csv", b"PK\x03\x04\x14\0", "n'est pas celui qu'annonce"),
        ("coupe.csv", "été".encode("utf-16")[:-1], "n'est pas celui qu'annonce"),
        ("classeur.xlsx", b"PK\x03\x04\x14\0", "n'est pas accepté"),
        ("page.html", b"<p>Bonjour</p>", "n'est pas accepté"),
        ("metadata.json", b"{}", "n'est pas accepté"),
        ("é" * 80 + ".csv", CSV, "trop long"),
        *(
            (nom, CSV, "nom de fichier est refusé")
            for nom in ["", ".csv", "../a.csv", "C:\\a.csv", "user:a.csv", 'a".csv', "a\0.csv"]
        ),
    ],
    ids=lambda valeur: ascii(valeur[:20]) if isinstance(valeur, str) else "",
)
def test_un_refus_dit_sa_cause(nom, octets, cause):
    with pytest.raises(PieceRefusee, match=cause):
        piece_jointe(nom, octets)


@pytest.mark.parametrize("encodage", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "mac_roman"])
def test_un_csv_se_lit_tel_qu_il_a_ete_enregistre(lire, encodage):
    octets = TEXTE.replace("\n", "\r\n").encode(encodage)
    assert lire("a.csv", octets) == {"version": 0, "texte": TEXTE}


def test_un_long_texte_se_lit_en_plusieurs_fois(lire):
    octets = b"a" * pieces.CARACTERES_MAX + b"fin"
    debut = lire("a.txt", octets)
    assert len(debut["texte"]) == debut["suite"] == pieces.CARACTERES_MAX
    assert lire("a.txt", octets, debut=debut["suite"]) == {"version": 0, "texte": "fin"}
    assert "suite" not in lire("a.txt", octets[:-3])


def test_un_encodage_ambigu_est_nomme(lire):
    melange = "fêlé\n".encode("cp1252") + "cassé\n".encode("mac_roman")
    assert "encodage est ambigu" in lire("a.csv", melange)["erreur"]


def test_des_pieces_de_meme_nom_recoivent_chacune_le_leur(ouvrir):
    conversation = ouvrir()
    ensemble = dire(conversation, brute("a.txt", b"un"), brute("a.txt", b"deux"))
    assert [resultat["texte"] for resultat in ensemble.resultats] == ["un", "deux"]
    assert "A (3).txt" in dire(conversation, brute("A.txt", b"trois")).reponse
    for nom, texte in {"a.txt": "un", "a (2).txt": "deux", "A (3).txt": "trois"}.items():
        assert dire(conversation, f"Lis {nom}.").resultats == [{"version": 0, "texte": texte}]


def test_un_nom_de_la_longueur_maximale_se_numerote_aussi(ouvrir):
    nom = "é" * 73 + ".txt"
    trace = dire(ouvrir(), brute(nom, b"un"), brute(nom, b"deux"))
    assert [resultat["texte"] for resultat in trace.resultats] == ["un", "deux"]
    assert piece_jointe(trace.artefacts[1].nom, b"deux")


def test_une_piece_qui_n_a_pas_pu_etre_rangee_ne_va_pas_au_modele():
    class DisquePlein(InMemoryArtifactService):
        async def save_artifact(self, **_):
            raise OSError("Panne mise en scène")

    agent = Agent(name="courrier", model=ModeleScripte(["Fait."]))
    conversation = Conversation(agent, plugins=pieces.PLUGINS, artifact_service=DisquePlein())
    requete = str(dire(conversation, "Voici.", brute("a.txt", b"un")).requetes[0])
    assert "pas pu être enregistré" in requete and "inline_data" not in requete


def test_une_version_ou_un_debut_faux_donne_une_erreur(lire):
    assert "n'existe pas" in lire("a.txt", b"un", version=1)["erreur"]
    assert "entiers" in lire("a.txt", b"un", debut="deux")["erreur"]


def test_un_pdf_dit_ce_qui_n_a_pas_ete_lu(lire, tmp_path, monkeypatch):
    assert "Table basse en chêne : 240 €" in lire("a.pdf", PDF)["texte"]
    monkeypatch.setattr(lecteurs, "PAGES_MAX", 2)
    ecrire_un_pdf([["un"], [], ["trois"]], tmp_path / "a.pdf")
    assert lire("a.pdf", (tmp_path / "a.pdf").read_bytes())["texte"].splitlines() == [
        "[Seules les 2 premières pages sur 3 sont lues.]",
        "un",
        "[Page 2 : aucun texte lisible.]",
    ]


def test_une_piece_sans_texte_donne_une_erreur_et_le_tour_continue(lire, tmp_path):
    ecrire_un_pdf([[]], tmp_path / "scan.pdf")
    protege = PdfWriter(clone_from=io.BytesIO(PDF))
    protege.encrypt("secret")
    protege.write(tmp_path / "protege.pdf")
    assert "pas de texte" in lire("a.pdf", (tmp_path / "scan.pdf").read_bytes())["erreur"]
    assert "protégé" in lire("a.pdf", (tmp_path / "protege.pdf").read_bytes())["erreur"]
    assert "abîmé" in lire("a.pdf", PDF[:200])["erreur"]
    assert "doit le regarder" in lire("a.png", PNG)["erreur"]
    assert lire("../a.csv") == {"erreur": "Aucune pièce ne s'appelle « ../a.csv ».", "pieces": []}


def test_une_piece_survit_au_redemarrage_et_reste_dans_sa_session(ouvrir):
    avant = ouvrir()
    dire(avant, brute("colis.csv", CSV))
    apres = ouvrir(service=avant.service, session_id=avant.session_id)
    assert "fêlé" in dire(apres, "Lis colis.csv.").reponse
    for autre in (ouvrir(), ouvrir(utilisateur="malo")):
        assert "Aucune pièce" in dire(autre, "Lis colis.csv.").reponse


def test_un_courriel_et_ses_pieces_sans_un_octet_pour_le_modele(ouvrir):
    jointes = [brute("colis.csv", CSV), brute("table.png", PNG), brute("a.exe", b"MZ\0")]
    trace = dire(ouvrir(), "Ma commande C-302 est arrivée cassée.", *jointes)
    assert trace.etat["categorie"] == "defaut"
    for attendu in ["fêlé", "« table.png » n'a pas été lu", "« a.exe » n'est pas accepté"]:
        assert attendu in trace.reponse
    assert not any("inline_data" in str(requete) for requete in trace.requetes)


def test_une_piece_refusee_ne_va_ni_au_modele_ni_sur_le_disque(ouvrir, tmp_path):
    trace = dire(ouvrir(), brute("user:a.csv", CSV))
    assert "nom de fichier est refusé" in trace.reponse
    assert "inline_data" not in str(trace.requetes[0]) and not list(tmp_path.rglob("*.csv"))


@pytest.mark.parametrize("message", ["La table est-elle fendue ?", "Ne lis pas les pièces."])
def test_le_faux_ne_repond_pas_a_ce_qu_il_ne_comprend_pas(ouvrir, message):
    assert decline(dire(ouvrir(), message, brute("table.png", PNG)))


def test_le_faux_lit_une_piece_qui_n_arrive_qu_avec_un_bonjour(ouvrir):
    assert "fêlé" in dire(ouvrir(), "Bonjour, voici :", brute("colis.csv", CSV)).reponse


def test_le_faux_recopie_un_csv_dans_un_tableau(ouvrir):
    conversation, message = ouvrir(), "Fais un tableau de colis.csv."
    assert "Aucune pièce" in dire(conversation, message).reponse
    assert "tableau.csv" in dire(conversation, message, brute("colis.csv", CSV)).reponse
    lignes = tableau_produit(conversation, "tableau.csv")
    assert len(lignes) == 4 and lignes[1] == ["C-302", "Plateau en chêne", "1", "fêlé"]


def test_des_tableaux_de_meme_nom_recoivent_chacun_le_leur(ouvrir):
    demandes = [appel("produire_un_tableau", nom="a.csv", lignes=[[mot]]) for mot in ("un", "deux")]
    conversation = ouvrir(demandes)
    trace = dire(conversation, "Va.", brute("a.csv", "joint".encode("utf-8-sig")))
    un, deux = (resultat["fichier"] for resultat in trace.resultats)
    assert {un, deux} == {"a (2).csv", "a (3).csv"}
    for nom, mot in {"a.csv": "joint", un: "un", deux: "deux"}.items():
        assert tableau_produit(conversation, nom) == [[mot]]


def test_un_tableau_ne_protege_que_les_formules_et_les_codes(ouvrir):
    risquees = [
        "=1+1",
        "+33 6",
        "+33612345678",
        "-A1",
        "-2+3",
        "@x",
        "\t=1",
        " =1",
        "007",
        "1" * 16,
    ]
    sures = ['Dit "non" ; puis\nrien', "", "240", "-2,5", "12/03/2026", "01/03/2026", "1 250,00"]
    sures += ["-1\u202f250,00\xa0€", "+15 %", "2026-03-12", "0,5", "3 chaises", "(copie)", "-"]
    lignes = [risquees, sures, [3, 2.5, 4.0, None]]
    conversation = ouvrir(appel("produire_un_tableau", nom="a.csv", lignes=lignes))
    assert dire(conversation, "Va.").resultats == [{"fichier": "a.csv", "version": 0}]
    attendu = [[f"'{cellule}" for cellule in risquees], sures, ["3", "2,5", "4", ""]]
    assert tableau_produit(conversation, "a.csv") == attendu


@pytest.mark.parametrize(
    ("nom", "lignes"),
    [("a.html", [["a"]]), ("../a.csv", [["a"]]), ("a.csv", []), ("a.csv", ["a"]), ("a.csv", "a")],
)
def test_un_tableau_mal_demande_n_est_pas_enregistre(ouvrir, tmp_path, nom, lignes):
    trace = dire(ouvrir(appel("produire_un_tableau", nom=nom, lignes=lignes)), "Va.")
    assert list(trace.resultats[0]) == ["erreur"] and not list(tmp_path.rglob("a.*"))
