"""Dans un vrai JupyterLab : le parcours d'un apprenant, ses réponses, ses messages et sa place."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from atelier.cellules import Cellule
from scripts import navigateur
from scripts.navigateur import cellule, executer
from tests.lecons.poste import Poste
from tests.modeles.local import faux_hub

pytestmark = [
    pytest.mark.lent,
    pytest.mark.xdist_group("jupyterlab"),
    pytest.mark.skipif(
        not navigateur.CHROMIUM,
        reason="Chromium est introuvable : installez-le, ou donnez son chemin dans CHROMIUM.",
    ),
]
expect.set_options(timeout=navigateur.PATIENCE / 3)

LECON, LECON_02 = "00_prise_en_main.ipynb", "02_outils_et_etat.ipynb"
JUSTE = "def compter_seances(a, b): return -(-a // b)"
REPONSE, VALIDATION = "def compter_seances", 'valider("compter'
BOUTON, PRETE = "Reprendre où j'en étais", "La leçon est prête"
INACTIVE = "n'est pas reliée au noyau"
# L'agent retient sa réponse tant que le fichier « retenir » existe.
AGENT = """\
import asyncio, os
from google.adk import Agent
from atelier import Conversation, ModeleScripte, discuter

async def patienter(callback_context):
    while os.path.exists({!r}):
        await asyncio.sleep(0.05)

modele = ModeleScripte(["Reçu."] * 30)
conversation = Conversation(Agent(name="echo", model=modele, before_agent_callback=patienter))"""

# Sa deuxième requête commence une réponse, et ne la finit pas.
SANS_FIN = """\
import asyncio
from google.adk import Agent
from atelier import ModeleScripte, appel, discuter

class SansFin(ModeleScripte):
    async def generate_content_async(self, requete, stream=False):
        async for reponse in super().generate_content_async(requete, stream):
            yield reponse
            if reponse.partial and reponse.content.parts[0].text == "Il était":
                await asyncio.Event().wait()

def heure():
    return "midi"

def suite(demande):
    return "Il était" if demande.message == "Raconte" else "Me revoilà."

agent = Agent(name="conteur", model=SansFin([appel("heure"), suite]), tools=[heure])"""
# Dans ce noyau seulement, `.env` compte et les modèles viennent du faux Hugging Face.
PANNEAU = """\
import os, atelier
from atelier.modeles.local import a_part, programmes
del os.environ["ATELIER_SANS_ENV"]
os.environ.update({reglages!r})
a_part.COMMANDE = {commande!r}
for paquets in (programmes.PAQUETS, programmes.PAQUETS_DU_CLIENT):
    __import__("shutil").copytree({factices!r}, programmes.dossier(paquets))"""

# Ce que laisse un redémarrage, sans attendre un autre noyau.
OUBLIER = """await panneau.sessionContext.session.kernel.requestExecute({silent: true, code: `
get_ipython().reset(new_session=False)
__import__("atelier.exercices.journal").exercices.journal.courant.__init__(get_ipython().user_ns)
`}).done"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    cours = tmp_path_factory.mktemp("cours")
    navigateur.copier_le_cours(cours, ["00", "02"])
    with navigateur.chromium() as page:
        requetes = []
        page.on("request", lambda requete: requetes.append(urlsplit(requete.url)))
        page.on("dialog", lambda question: question.accept())
        poste = Poste(page, cours)
        poste.vierge = (poste.dossier / LECON).read_bytes()
        try:
            poste.lancer()
            # La toute première fois : la première leçon, en français.
            expect(page.locator("h1", has_text="Prise en main")).to_be_visible()
            expect(page.locator(".lm-MenuBar-item").first).to_have_text("Fichier")
            poste.fermer()
            yield poste
        finally:
            poste.arreter()
    assert {r.hostname for r in requetes if r.scheme not in ("data", "blob")} == {"127.0.0.1"}


@pytest.fixture
def poste(lab):
    yield lab
    lab.page.unroute_all()
    lab.fermer()
    (lab.dossier / LECON).write_bytes(lab.vierge)
    shutil.rmtree(lab.cours / "mon_travail", ignore_errors=True)


# Les vraies leçons


def test_lecon_00_de_l_echec_a_la_progression_malgre_un_serveur_tue(poste):
    page = poste.page
    poste.ouvrir(LECON)
    page.route("**/api/contents/**", lambda r: None if r.request.method == "PUT" else r.continue_())
    poste.tout_executer()
    expect(page.locator(".jp-RenderedMermaid img")).to_have_count(1)
    expect(page.locator("table.trace").first).to_contain_text("trouver_lecon(sujet='SQL')")
    expect(page.locator(".jp-MarkdownCell details[open]")).to_have_count(0)
    expect(page.locator(".jp-MarkdownOutput pre", has_text="math.ceil")).to_be_hidden()

    validation, progression = cellule(page, VALIDATION), cellule(page, "progression()")
    expect(validation).to_contain_text("✗ compter-les-seances")
    expect(progression.locator(".case.pleine")).to_have_count(0)
    page.locator("summary", has_text="Indice 1").click()
    expect(page.locator(".jp-MarkdownOutput p", has_text="arrondit vers le bas")).to_be_visible()
    expect(cellule(page, 'bilan("00")')).to_contain_text("(à faire)")
    executer(page, REPONSE, JUSTE)
    executer(page, REPONSE, JUSTE.replace(":", ""))
    executer(page, VALIDATION)
    expect(validation).to_contain_text("arrêtée sur SyntaxError")
    executer(page, REPONSE, JUSTE)
    executer(page, VALIDATION)
    expect(validation).to_contain_text("✓ compter-les-seances")
    executer(page, "progression()")
    expect(progression.locator(".case.pleine")).to_have_count(1)

    poste.tuer()
    page.unroute_all()
    assert JUSTE.encode() not in (poste.dossier / LECON).read_bytes()
    poste.lancer()  # l'espace de travail rouvre la leçon, sur l'exercice
    expect(cellule(page, JUSTE)).to_be_in_viewport()
    poste.lancer_la_cellule(VALIDATION, BOUTON)
    poste.reprendre(PRETE)
    expect(validation).to_contain_text("✓ compter-les-seances")

    # Retouchée ensuite, la réponse n'est ni jugée sur son ancien texte, ni dite perdue.
    cellule(page, JUSTE).locator(".cm-content").fill(f"{JUSTE} + 1")
    poste.attendre_sur_disque(f"{JUSTE} + 1")
    poste.lancer_la_cellule(VALIDATION, "a changé depuis sa dernière exécution")
    executer(page, 'demarrer("00")', 'demarrer("00"); print("fini")')
    sortie = cellule(page, 'demarrer("00")').locator(".jp-OutputArea")
    expect(sortie).to_contain_text("fini")
    expect(sortie).not_to_contain_text("déjà validées")

    # Sur un hub, personne ne lance `atelier ouvrir` : c'est `demarrer` qui montre ce qui manque.
    poste.attendre_sur_disque('"fini\\n"')
    poste.attendre_l_enregistrement()
    (poste.dossier / LECON).write_bytes(poste.vierge)
    poste.script("await panneau.context.revert()")
    poste.lancer_la_cellule('demarrer("00")', "déjà validées")
    page.locator("summary", has_text="réponse réussie du").click()
    expect(page.locator(".atelier pre", has_text=JUSTE)).to_be_visible()


def test_lecon_02_graphique_quiz_au_clavier_et_discussion(poste):
    page = poste.page
    notebook = json.loads((poste.dossier / LECON_02).read_bytes())
    notebook["cells"] = [c for c in notebook["cells"] if c["cell_type"] == "code"]
    (poste.dossier / LECON_02).write_text(json.dumps(notebook))
    poste.ouvrir(LECON_02, noyau="commun")
    poste.tout_executer()
    graphique = cellule(page, "courbe(niveaux").locator(".jp-OutputArea-output svg")
    assert graphique.bounding_box()["width"] > 500

    # De la cellule du quiz à son explication, sans la souris.
    quiz = cellule(page, 'quiz("trois-bonnes')
    quiz.focus()
    for _ in range(8):
        page.keyboard.press("Tab")
        if quiz.locator("summary:focus").count():
            break
    for touche in ("Space", "Enter"):
        explication = quiz.locator("details:has(summary:focus) > div")
        expect(explication).to_be_hidden()
        page.keyboard.press(touche)
        expect(explication).to_be_visible()
        page.keyboard.press("Tab")

    # Ni la recherche de JupyterLab ni celle du navigateur ne déplient la bonne réponse.
    for choix in page.locator(".quiz details[open] > summary").element_handles():
        choix.click()
    page.keyboard.press("ControlOrMeta+f")
    recherche = page.locator(".jp-DocumentSearch-overlay")
    recherche.get_by_role("button", name="filtres de recherche").click()
    recherche.get_by_role("checkbox", name="Résultats").click()
    # JupyterLab demande une confirmation s'il lui reste des cellules à dessiner.
    cochee, confirmer = (
        recherche.locator("input:checked"),
        page.locator(".jp-Dialog .jp-mod-accept"),
    )
    cochee.or_(confirmer).wait_for()
    if confirmer.count():
        confirmer.click()
    expect(cochee).to_have_count(1)
    page.locator(".jp-DocumentSearch-input").first.fill("✓ Oui.")
    expect(page.locator(".quiz mark").first).to_be_attached()
    page.keyboard.press("Enter")
    expect(page.locator(".quiz details[open], .quiz mark:visible")).to_have_count(0)
    page.locator(".jp-DocumentSearch-input").first.fill("")
    page.keyboard.press("Escape")
    assert not page.evaluate("find('✓ Oui.', false, false, true)")

    boite = cellule(page, "discuter(conversation, ")
    expect(boite).to_contain_text("je veux réviser Python")
    boite.get_by_placeholder("Votre réponse").fill("append")
    page.keyboard.press("Enter")
    expect(boite).to_contain_text("Placement 2/2")
    boite.get_by_placeholder("Votre réponse").fill("<b>$4$</b>")
    boite.get_by_role("button", name="Envoyer").click()
    expect(boite).to_contain_text("Je n'ai rien enregistré")
    expect(boite.locator("td .texte", has_text="<b>$4$</b>").first).to_be_visible()
    boite.get_by_role("button", name="Où en suis-je ?").click()
    expect(boite).to_contain_text("je ne connais pas encore votre niveau")
    boite.get_by_placeholder("Votre réponse").fill("4")
    page.keyboard.press("Enter")
    expect(boite).to_contain_text("definir_niveau(theme='python'")


# La boîte de discussion


def ouvrir_la_boite(poste, nom, extension=True):
    agent = AGENT.format(str(poste.dossier / "retenir"))
    poste.ecrire(nom, {"agent": agent, "boite": 'discuter(conversation, "Ici", [])'}, extension)
    poste.ouvrir(nom, noyau="commun")
    poste.tout_executer()
    boite = cellule(poste.page, "discuter(conversation")
    boite.get_by_placeholder("Ici").click()
    return boite, boite.get_by_placeholder("Ici")


def messages(boite):
    return boite.locator("table.trace tbody tr:first-child .texte")


def taper(page, mot):
    """Cent millisecondes par touche, et aucune après la dernière."""
    page.keyboard.type(mot[:-1], delay=100)
    page.keyboard.type(mot[-1])


@pytest.mark.parametrize("extension", [True, False], ids=["avec-extension", "sans-extension"])
def test_un_message_part_entier_et_une_seule_fois(poste, extension):
    page, envoyes = poste.page, []
    boite, champ = ouvrir_la_boite(poste, f"messages{extension}.ipynb", extension)
    expect(page.locator(".atelier-reprendre")).to_have_count(int(extension))
    poste.liaison.aller_retour = 0.15

    def constater(*nouveaux, reste=""):
        envoyes.extend(nouveaux)
        expect(messages(boite)).to_have_text(envoyes)
        expect(champ).to_have_value(reste)

    for _ in range(2):
        taper(page, "append")
        page.keyboard.press("Enter")
        constater("append")
    taper(page, "cliqué")
    boite.get_by_role("button", name="Envoyer").click()
    constater("cliqué")
    champ.focus()
    page.keyboard.insert_text('collé "d\'un" <b>coup</b> \\')
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    constater('collé "d\'un" <b>coup</b> \\')

    taper(page, "brou")
    champ.blur()
    champ.focus()
    page.keyboard.press("End")
    taper(page, "illon")
    page.keyboard.press("Enter")
    constater("brouillon")

    (poste.dossier / "retenir").touch()
    for mot, etat in (("un", "Le modèle travaille…"), ("deux", "En attente : deux")):
        taper(page, mot)
        page.keyboard.press("Enter")
        expect(boite).to_contain_text(etat)
    taper(page, "tr")
    (poste.dossier / "retenir").unlink()
    constater("un", "deux", reste="tr")

    if extension:  # plusieurs messages, et le début du suivant, en moins d'un aller-retour
        page.keyboard.type("ois\n4\n4\ncin")
        constater("trois", "4", "4", reste="cin")


def test_une_reponse_s_affiche_en_flux_et_s_arrete(poste):
    poste.ecrire("flux.ipynb", {"agent": SANS_FIN, "boite": 'discuter(agent, "Ici", [])'})
    poste.ouvrir("flux.ipynb", noyau="commun")
    poste.tout_executer()
    boite = cellule(poste.page, "discuter(agent")
    arreter = boite.get_by_role("button", name="Arrêter")
    expect(arreter).to_be_disabled()
    boite.get_by_placeholder("Ici").click()
    poste.page.keyboard.type("Raconte\n")
    expect(boite.locator("table.en-cours")).to_contain_text(
        re.compile(r"heure\(\).*Il était", re.S)
    )
    expect(boite).to_contain_text("Le modèle travaille")
    poste.page.keyboard.type("Et ensuite\n")
    expect(boite).to_contain_text("En attente : Et ensuite")
    arreter.click()
    expect(messages(boite)).to_have_text(["Raconte", "Et ensuite"])
    expect(boite).to_contain_text(re.compile("Tour arrêté.*Me revoilà", re.S))
    expect(boite).not_to_contain_text(re.compile("Il était|travaille"))
    expect(arreter).to_be_disabled()


def test_une_boite_sans_noyau_s_explique_puis_repart(poste):
    page = poste.page
    boite, champ = ouvrir_la_boite(poste, "boite.ipynb")
    avis = boite.get_by_text(INACTIVE)
    page.keyboard.type("premier\n")
    expect(messages(boite)).to_have_text(["premier"])
    expect(avis).to_be_hidden()
    invite = boite.locator(".jp-InputPrompt")
    compteur = int(invite.inner_text().strip("[]:"))
    executer(page, "discuter(conversation")
    expect(invite).to_have_text(f"[{compteur + 1}]:")
    expect(messages(boite)).to_have_text(["premier"])

    poste.redemarrer()
    expect(avis).to_be_visible()
    expect(champ).to_be_hidden()
    expect(messages(boite)).to_have_text(["premier"])
    poste.reprendre(PRETE)
    expect(champ).to_be_visible()
    expect(avis).to_be_hidden()
    expect(messages(boite)).to_have_count(0)

    poste.arreter_les_noyaux()  # comme le hub, après une demi-heure
    expect(avis).to_be_visible()
    poste.revenir_le_lendemain()
    expect(boite.get_by_text("model not found")).to_be_attached()
    expect(boite.get_by_text("model not found")).to_be_hidden()
    expect(avis).to_be_visible()


# Le panneau des modèles


def test_changer_de_modele_sans_terminal_et_sans_laisser_sa_cle(poste, tmp_path, request):
    page, env, cle = poste.page, poste.cours / ".env", "dd-factice-0123456789-abcdefghij"
    request.addfinalizer(lambda: env.unlink(missing_ok=True))
    with faux_hub.servir() as site:
        site.pannes = ["retenu"]
        reglages = {
            "HF_ENDPOINT": site.adresse,
            "no_proxy": "127.0.0.1",
            "ATELIER_MODELES": str(tmp_path / "modeles"),
            "XDG_STATE_HOME": str(tmp_path / "etat"),
        }
        factices = str(Path(faux_hub.__file__).with_name("factices"))
        debut = PANNEAU.format(reglages=reglages, commande=faux_hub.COMMANDE, factices=factices)
        cellules = {"debut": debut, "panneau": "atelier.changer_de_modele()", "libre": "6 * 7"}
        poste.ecrire("panneau.ipynb", cellules)
        poste.ouvrir("panneau.ipynb")
        poste.tout_executer()
        panneau = cellule(page, "changer_de_modele()")
        panneau.get_by_label("local/grand").check()
        expect(panneau).to_contain_text("8,0 Go pendant la conversion")
        assert not site.recues and not env.exists()

        panneau.get_by_role("button", name="Installer et choisir").click()
        expect(panneau).to_contain_text("50 %")
        executer(page, "6 * 7", "6 * 7 + 1")
        expect(cellule(page, "6 * 7")).to_contain_text("43")
        executer(page, "changer_de_modele()")
        expect(panneau.locator(".jp-InputPrompt")).to_have_text("[5]:")
        panneau.get_by_role("button", name="Annuler").click()
        expect(panneau).to_contain_text("Installation annulée")
        panneau.get_by_role("button", name="Installer et choisir").click()
        expect(panneau).to_contain_text("✓ Modèle choisi")
    assert env.read_text() == "MODEL=local/grand\n"

    panneau.get_by_label("Gemini").check()
    panneau.get_by_label("Votre clé").click()
    page.keyboard.type(cle)
    panneau.get_by_label("Votre clé").blur()
    poste.script(
        "await lab.commands.execute('@jupyter-widgets/jupyterlab-manager:saveWidgetState')"
    )
    poste.attendre(
        lambda: poste.script(
            "await panneau.context.save(); return !!panneau.model.getMetadata('widgets')"
        )
    )
    fichier = poste.dossier / poste.nom
    assert (
        "Votre clé" in fichier.read_text(encoding="utf-8")
        and cle.encode() not in fichier.read_bytes()
    )
    panneau.get_by_role("button", name="Choisir ce modèle").dblclick()
    expect(panneau).to_contain_text("Votre clé n'a pas été essayée")
    expect(panneau.get_by_label("Votre clé")).to_have_value("")
    assert f"GOOGLE_API_KEY={cle}\n" in env.read_text()
    poste.script("await panneau.context.save()")
    assert cle.encode() not in fichier.read_bytes()
    poste.script(
        "await lab.commands.execute('@jupyter-widgets/jupyterlab-manager:saveWidgetState')"
    )

    poste.redemarrer()
    expect(panneau.get_by_text("n'est pas relié au noyau")).to_be_visible()
    expect(panneau.get_by_label("Votre clé")).to_be_hidden()


# Le bouton « Reprendre »


def test_reprendre_ramene_a_l_exercice_en_cours(poste):
    page = poste.page
    poste.ecrire(
        "reprise.ipynb",
        {
            "titre": "## Titre",
            "demarrage": "vus = ['debut']",
            "reponse-un": "raise NotImplementedError",
            "milieu": "vus += ['milieu']",
            "long": "## Texte" + "\n\nligne" * 80,
            "reponse-deux": "deux = ...",
            "validation-deux": "print('deux', vus)",
            "pause": "## Pause",
            "reprise": "# Rappel\nvus = ['rappel']",
            "seance": "## Seconde séance",
            "reponse-trois": "print('trois', vus)",
        },
    )
    poste.ouvrir("reprise.ipynb")
    poste.reprendre("Rien à reprendre")
    cellule(page, "deux = ").locator(".cm-content").fill("deux = 2; print('deux', vus)")
    poste.attendre_sur_disque("deux = 2")

    poste.revenir_le_lendemain()
    executer(page, "['debut']")  # le premier réflexe ne fait pas perdre sa place
    expect(cellule(page, "['debut']").locator(".jp-InputPrompt")).to_have_text("[1]:")
    active = poste.reprendre("la cellule [3] a levé une erreur")
    expect(active).to_contain_text("deux = 2")
    expect(active).to_be_in_viewport()
    page.keyboard.press("Shift+Enter")
    expect(cellule(page, "deux = 2")).to_contain_text("deux ['debut', 'milieu']")

    # Après une pause, ses rappels suffisent. Le noyau a été arrêté : il en faut un autre.
    poste.arreter_les_noyaux()
    expect(page.locator(".jp-Toolbar-kernelName:visible")).not_to_contain_text("Python")
    page.locator("h2", has_text="Pause").click()
    expect(poste.reprendre(PRETE)).to_contain_text("Seconde séance")
    expect(page.locator(".jp-InputPlaceholder:visible")).to_have_count(1)
    executer(page, "'trois'")
    expect(cellule(page, "'trois'").locator(".jp-OutputArea")).to_have_text("trois ['rappel']")
    poste.revenir_le_lendemain()
    expect(poste.reprendre(PRETE)).to_contain_text("'trois'")


DEUX_SEANCES = {
    "titre": "## Titre",
    "demarrage": "base = 1",
    "etape": "etape = base + 1; print('étape', etape)",
    "enonce-un": "## Exercice",
    "reponse-un": "un = etape + 1",
    "validation-un": "print('validé', un)",
    "derniere": "print('dernière', etape + un)",
    "pause": "## Pause",
    "reprise": "# Rappel\nbase = 1",
    "seance": "suite = base + 10",
    "leve": "raise ValueError('la leçon montre cette erreur')",
    "reponse-deux": "deux = suite + 1; print('deux', deux)",
    "brouillon": "print('brouillon', suite + etape)",
}


def test_le_bouton_fait_marcher_la_cellule_dont_le_message_y_renvoie(poste):
    """Avant, sur ou après la pause ; au-dessus ou au-dessous de sa place."""
    poste.ecrire("cercle.ipynb", DEUX_SEANCES)
    poste.ouvrir("cercle.ipynb")
    for position, code, resultat in [
        ("derniere", "'étape'", "étape 2"),  # Maj + Entrée sélectionne ensuite un exercice
        ("derniere", "'dernière'", "dernière 5"),  # ou la pause
        ("reponse-deux", "'validé'", "validé 3"),
        ("demarrage", "'deux'", "deux 12"),
        ("reponse-deux", "'brouillon'", "brouillon 13"),  # les rappels ne redonnent pas `etape`
    ]:
        poste.script("panneau.model.setMetadata('atelier_position', arg)", position)
        poste.script(OUBLIER)
        sortie = poste.lancer_la_cellule(code, BOUTON)
        expect(poste.reprendre(PRETE)).to_contain_text(code)
        expect(sortie).to_have_text(resultat)


def test_un_message_de_la_veille_vaut_encore_et_un_echec_n_est_pas_dit_pret(poste):
    cellules = DEUX_SEANCES | {"reponse-un": "un = 1 / 0"}
    poste.ecrire("veille.ipynb", cellules, atelier_position="reponse-deux")
    poste.ouvrir("veille.ipynb")
    sortie = poste.lancer_la_cellule("'dernière'", BOUTON)
    poste.attendre_sur_disque("atelier_bloquee")
    poste.revenir_le_lendemain()
    poste.reprendre("lève encore une erreur. Plus haut, les cellules [3], [4] ont levé")
    expect(sortie).to_contain_text("Exécutez-la, corrigez-la")
    expect(sortie).not_to_contain_text(BOUTON)
    executer(poste.page, "un = 1 / 0", "un = 1")
    poste.lancer_la_cellule("'dernière'", "dernière 3")


def test_une_longue_lecon_se_rouvre_sur_l_exercice_en_cours(poste):
    cellules = {f"c{n}": f"## Étape {n}\n\n" + "Du texte. " * 90 for n in range(30)}
    cellules |= {"enonce-x": "## À vous", "reponse-x": "x = 1"}
    poste.ecrire("longue.ipynb", cellules, atelier_position="reponse-x")
    poste.ouvrir("longue.ipynb", noyau="aucun")
    expect(poste.page.locator("h2", has_text="À vous")).to_be_in_viewport()


def test_une_reprise_sans_fin_s_interrompt(poste):
    boucle = "print('parti', flush=True)\nwhile True: __import__('time').sleep(0.05)"
    poste.ecrire("fin.ipynb", {"reponse-un": boucle, "suite": "1 + 1", "reponse-deux": "deux = 2"})
    poste.ouvrir("fin.ipynb")
    page = poste.page
    cellule(page, "deux = 2").locator(".cm-content").click()
    poste.cliquer_sur_reprendre()
    expect(cellule(page, "while").locator(".jp-OutputArea")).to_contain_text("parti")
    page.locator('[data-jp-item-name="interrupt"]:visible').click()
    assert "interrompue" in poste.lire_l_avis()
    expect(cellule(page, "1 + 1").locator(".jp-InputPrompt")).to_have_text("[ ]:")


# Les solutions, l'enregistrement, le terminal


@pytest.mark.parametrize("ancien", [False, True], ids=["sans-extension", "ancien-notebook"])
def test_une_solution_ne_se_montre_que_sur_demande(poste, ancien):
    page, nom = poste.page, f"aides{ancien}.ipynb"
    notebook = json.loads(poste.vierge)
    notebook["cells"] = [c for c in notebook["cells"] if Cellule.de(c).role]
    if ancien:
        for element in notebook["cells"]:
            element["metadata"].pop("editable", None)
    else:
        del notebook["metadata"]["atelier"]
    (poste.dossier / nom).write_text(json.dumps(notebook))
    poste.ouvrir(nom, noyau="aucun")
    solution = page.locator(".jp-MarkdownCell", has=page.locator("summary", has_text="Solution"))
    solution = solution.filter(has_text="def compter_seances")
    code = solution.locator(".jp-MarkdownOutput pre")

    def rien_ne_se_voit():
        expect(page.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)
        expect(page.locator(".jp-MarkdownCell details[open]")).to_have_count(0)
        expect(code).to_be_hidden()

    solution.locator(".jp-InputPrompt").dblclick()
    rien_ne_se_voit()
    page.keyboard.press("Enter")
    rien_ne_se_voit()
    if ancien:
        expect(page.locator(".jp-Notebook.jp-mod-commandMode")).to_be_visible()
    page.keyboard.press("ControlOrMeta+f")
    page.locator(".jp-DocumentSearch-input").first.fill("def compter_seances")
    compteur = page.locator(".jp-DocumentSearch-index-counter")
    expect(compteur).to_have_text(re.compile(r"\d/2"))
    for touche in ("Enter", "Enter", "Shift+Enter", "Shift+Enter"):
        avant = compteur.inner_text()
        page.keyboard.press(touche)
        expect(compteur).not_to_have_text(avant)
        rien_ne_se_voit()
    page.keyboard.press("Escape")

    solution.locator("summary").click()
    code.get_by_text("compter_seances").dblclick()
    assert page.evaluate("getSelection().toString()") == "compter_seances"


def test_une_reponse_est_enregistree_sans_rien_demander(poste):
    page = poste.page
    poste.ecrire("seule.ipynb", {"reponse-x": f"{REPONSE}(): ..."})
    poste.ouvrir("seule.ipynb", noyau="commun")
    poste.liaison.aller_retour = 0.15
    executer(page, REPONSE, JUSTE)
    poste.attendre_sur_disque("-(-a // b)")
    executer(page, REPONSE, "print('compter', 'seances', sep='+')")
    poste.attendre_sur_disque("compter+seances")
    expect(page.locator(".jp-Dialog")).to_have_count(0)


def test_le_cours_se_rouvre_sur_la_lecon_modifiee_et_non_sur_celle_qu_on_a_lue(poste):
    (poste.cours / "mon_travail").mkdir(exist_ok=True)
    place = {"format": 1, "lecon": "02", "au_bout": False}
    (poste.cours / "mon_travail" / "place.json").write_text(json.dumps(place))
    poste.ouvrir(LECON, noyau="aucun")
    poste.script("await panneau.context.save()")
    assert poste.accueil().endswith(LECON_02)
    cellule(poste.page, REPONSE).locator(".cm-content").fill(JUSTE)
    poste.attendre_sur_disque(JUSTE)
    assert poste.accueil().endswith(LECON)


@pytest.mark.skipif(os.name == "nt", reason="Windows n'a pas de shell de connexion.")
def test_le_terminal_trouve_les_commandes_du_cours(poste, tmp_path):
    """La sortie du serveur n'est pas un terminal : c'est pytest qui la reçoit."""
    poste.script("await lab.commands.execute('terminal:create-new')")
    poste.page.wait_for_function(
        "jupyterapp.shell.currentWidget.content.session?.connectionStatus === 'connected'"
    )
    poste.page.locator(".xterm").click()
    trouves = tmp_path / "trouves"
    poste.page.keyboard.insert_text(
        f"(command -v atelier; command -v adk; echo fin) > {trouves}; exit"
    )
    poste.page.keyboard.press("Enter")
    poste.attendre(lambda: trouves.exists() and "fin" in trouves.read_text())
    programmes = Path(sys.executable).parent
    assert trouves.read_text().split() == [f"{programmes}/atelier", f"{programmes}/adk", "fin"]
