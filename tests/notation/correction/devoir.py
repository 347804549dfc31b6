"""Des copies qui ont une question ouverte, et les gestes de la page qui les corrige."""

import json
from contextlib import contextmanager

import httpx

from atelier.notation.correction.seance import ouvrir
from atelier.notation.correction.serveur import servir
from scripts import devoir_fictif
from scripts.devoir_fictif import QUESTION

ZOE, NOE, INES = "Zoé Roux", "Noé Blanc", "Inès Petit"
POINTS = f"{QUESTION} (/3)"
A_CORRIGER = dict.fromkeys([ZOE, NOE, INES], "à corriger")


class Notebook(dict):
    def __bytes__(self):
        return json.dumps(self).encode()

    def rang(self, identifiant):
        return next(r for r, c in enumerate(self["cells"]) if c["id"] == identifiant)

    def apres(self, identifiant, texte):
        cellule = {"cell_type": "markdown", "id": "ajout", "metadata": {}, "source": texte}
        self["cells"].insert(self.rang(identifiant) + 1, cellule)
        return self

    def completer(self, identifiant, texte):
        self["cells"][self.rang(identifiant)]["source"] += texte
        return self

    def sans(self, *identifiants):
        self["cells"] = [c for c in self["cells"] if c["id"] not in identifiants]
        return self

    def denuder(self):
        self["metadata"] = {}
        self["cells"] = [{k: c[k] for k in ("cell_type", "source")} for c in self["cells"]]
        return self


class Devoir:
    def __init__(self, dossier):
        self._ancien = devoir_fictif.sujet(devoir_fictif.creer_le_cours(dossier / "avant", ""))
        self.cours = devoir_fictif.creer_le_cours(dossier / "cours")
        self._sujet = devoir_fictif.sujet(self.cours)
        self._solution = devoir_fictif.solution(self.cours)

    def copie(self, redaction, juste=True):
        code = self._solution if juste else "def reserver(salle, personnes): return {}"
        return Notebook(devoir_fictif.remplir(self._sujet, code, redaction))

    def ancienne(self):
        """Juste, et faite sur l'édition qui ne posait pas encore la question."""
        return Notebook(devoir_fictif.remplir(self._ancien, self._solution, None))


class Page:
    """Les requêtes que fait la page, sans navigateur."""

    def __init__(self, adresse, seance=None):
        self.adresse, self.seance = adresse, seance
        self.client = httpx.Client(base_url=adresse, trust_env=False, timeout=300)

    def lire(self, vue, **parametres):
        return self.client.get(vue, params=parametres).raise_for_status().json()

    def faire(self, geste, statut=200, **champs):
        reponse = self.client.post(geste, json=champs)
        assert reponse.status_code == statut, reponse.text
        return reponse.text

    def reponse(self, nom, colonne=QUESTION):
        [cle] = [lg["cle"] for lg in self.lire("grille")["lignes"] if lg["nom"] == nom]
        return self.lire("reponse", colonne=colonne, ligne=cle)

    def noter(self, nom, colonne=QUESTION, **champs):
        vue = self.reponse(nom, colonne)
        return self.faire(
            "noter", colonne=colonne, ligne=vue["cle"], empreinte=vue["empreinte"], **champs
        )

    def regler(self, nom, extrait, regle=True):
        tous = self.lire("a_regler")["signalements"]
        [s] = [s for s in tous if s["nom"] == nom and extrait in s["texte"]]
        champs = {cle: s[cle] for cle in ("empreinte", "signalement")}
        self.faire("regler", ligne=s["cle"], regle=regle, **champs)

    def ouverts(self, nom):
        tous = self.lire("a_regler")["signalements"]
        return " ".join(s["texte"] for s in tous if s["nom"] == nom and not s["regle"])

    @property
    def notes(self):
        return {ligne["nom"]: ligne["cases"][-1] for ligne in self.lire("grille")["lignes"]}


@contextmanager
def corriger(classe, cours):
    """Rien n'y est publié de soi-même : le test appelle `page.seance.publier()`, ou `noter`."""
    with ouvrir(classe.sortie, cours) as seance, servir(seance) as adresse:
        page = Page(adresse, seance)
        with page.client:
            yield page
