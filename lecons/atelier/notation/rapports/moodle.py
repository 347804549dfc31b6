"""Remplir la feuille d'évaluation de Moodle, et zipper les pages : voir docs/moodle.md."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum

from atelier.notation.decision.colonnes import COMMENTAIRE
from atelier.notation.decision.historique import Historique
from atelier.notation.decision.ligne import Ligne
from atelier.notation.decision.releve import Releve
from atelier.notation.identite import citer, cle
from atelier.notation.memoire import Memoire, resumer
from atelier.notation.rapports.commentaire_moodle import commenter
from atelier.notation.rapports.pages import page_de_groupe
from atelier.notation.rapports.valeurs_moodle import (
    date_lisible,
    date_pour_moodle,
    note_pour_moodle,
)
from atelier.notation.reception.feuille_moodle import FeuilleMoodle, LigneMoodle
from atelier.notation.tableur.ecriture import en_csv_tel_quel
from atelier.notation.tableur.nombres import lire_nombre

NOTES, RETOURS = "moodle.csv", "retours.zip"
_FORMULE = re.compile(r"[=+@]|-.")


class _Avis(Enum):
    HORS_FEUILLE = "Notés, mais sans ligne dans la feuille de Moodle : {}."
    GARDEE = (
        "Moodle a déjà une note qui ne vient pas d'ici, laissée telle quelle : {}. "
        "Pour la remplacer, corrigez-la dans notes.csv, ou videz sa case dans la feuille."
    )
    REMPLACEE = "Votre correction remplacera la note saisie dans Moodle : {}."
    A_CORRIGER = "Rien n'est déposé pour ces notes, encore à corriger : {}."
    VERROUILLEE = "Rien n'est déposé pour ces notes, que Moodle a verrouillées : {}."
    RESTEE = "Sans note ici, mais Moodle gardera celle d'un dépôt précédent : {}."
    SANS_COLONNE = (
        "Le devoir n'accepte pas de commentaires : celui de {} n'est pas dans moodle.csv."
    )
    DATE_ILLISIBLE = (
        "Moodle ne relira pas la date de ces notes, et les ignorera : {}. Redonnez à --moodle la "
        "feuille telle que vous l'avez téléchargée."
    )
    SANS_DOSSIER = (
        "Moodle ne remet une page qu'au dossier d'un groupe : envoyez vous-même celle de {}."
    )


class FeuilleRemplie:
    """Celle de l'enseignant, avec nos notes et nos commentaires."""

    def __init__(
        self, feuille: FeuilleMoodle, releve: Releve, historique: Historique, memoire: Memoire
    ) -> None:
        self._feuille, self._releve, self._historique = feuille, releve, historique
        # Une feuille téléchargée après un dépôt contient nos notes : elles seules se remplacent.
        self._notres = set(memoire.etat.get("moodle", ()))
        self._dernieres: dict[str, float] = dict(memoire.etat.get("dernieres_notes_moodle", {}))
        self._cites: dict[_Avis, list[str]] = defaultdict(list)
        self._deposees: list[Ligne] = []
        nombres = [lue[role] for lue in feuille.lignes.values() for role in ("note", "maximum")]
        self._decimales = max(len(re.sub(r"^\d*[.,]?", "", texte)) for texte in nombres)

        par_numero = {ligne.personne.moodle: ligne for ligne in releve.lignes}
        table = [self._cases(lue, par_numero[numero]) for numero, lue in feuille.lignes.items()]
        self.contenu = en_csv_tel_quel([feuille.titres, *table], ",")
        self._cites[_Avis.HORS_FEUILLE] = [
            ligne.etudiant
            for ligne in releve.lignes
            if ligne.note is not None and ligne.personne.moodle not in feuille.lignes
        ]

        lue = resumer(repr([ligne.cases for ligne in feuille.lignes.values()]).encode())
        premiere = memoire.etat.get("premiere_feuille_remplie", {}).get(lue, resumer(self.contenu))
        self._a_change = premiere != resumer(self.contenu)
        memoire.retenir(
            moodle=sorted(self._notres),
            dernieres_notes_moodle=self._dernieres,
            premiere_feuille_remplie={lue: premiere},
        )

    @property
    def avis(self) -> list[str]:
        avis = [cas.value.format(citer(self._cites[cas], 30)) for cas in _Avis if self._cites[cas]]
        if self._a_change:
            avis.append(
                f"Si vous avez déjà déposé {NOTES}, Moodle ignorera celui-ci, fait sur la même "
                "feuille : téléchargez-en une neuve, et donnez-la à --moodle."
            )
        return avis

    def _cases(self, lue: LigneMoodle, ligne: Ligne) -> list[str]:
        # Un nom ou un texte en ligne vient d'un étudiant, et Moodle ne relit pas ces colonnes.
        cases = [f"'{case}" if _FORMULE.match(case) else case for case in lue.cases]
        valeurs = {"date": date_pour_moodle(lue["date"]), "commentaire": lue["commentaire"]}
        for role, valeur in (valeurs | self._valeurs(lue, ligne)).items():
            if role in lue.rangs:
                cases[lue.rangs[role]] = valeur
        return cases

    def _valeurs(self, lue: LigneMoodle, ligne: Ligne) -> dict[str, str]:
        maximum = lire_nombre(lue["maximum"]) or 0
        note = None if ligne.note is None else round(self._releve.part(ligne) * maximum, 2)
        if lue.verrouillee:
            if note is not None:
                self._cites[_Avis.VERROUILLEE].append(ligne.etudiant)
            return {}
        if lue["note"] and not self._peut_remplacer(lue, ligne, note):
            if ligne.copies:
                self._cites[_Avis.GARDEE].append(f"{ligne.etudiant} ({lue['note']})")
            return {}
        if note is None and lue["note"]:
            self._cites[_Avis.RESTEE].append(f"{ligne.etudiant} ({lue['note']})")
        if ligne.note_a_venir:
            if ligne.a_corriger:
                self._cites[_Avis.A_CORRIGER].append(ligne.etudiant)
            return {"note": ""}
        self._deposees.append(ligne)
        if note is not None and not date_lisible(date_pour_moodle(lue["date"])):
            self._cites[_Avis.DATE_ILLISIBLE].append(ligne.etudiant)
        if "commentaire" not in lue.rangs and COMMENTAIRE in ligne.corrections:
            self._cites[_Avis.SANS_COLONNE].append(ligne.etudiant)
        passees = self._historique.par_identifiant[ligne.personne.identifiant]
        commentaire = commenter(lue["commentaire"], ligne, self._releve, passees)
        return {"note": "" if note is None else self._ecrire(lue, note), "commentaire": commentaire}

    def _peut_remplacer(self, lue: LigneMoodle, ligne: Ligne, note: float | None) -> bool:
        """Une note saisie dans Moodle ne cède qu'à une correction plus récente."""
        actuelle = lire_nombre(lue["note"])
        if actuelle is None:
            return False
        if round(actuelle, 2) == note or _trace(lue, actuelle) in self._notres:
            return True
        if note is None or not ligne.corriges or note == self._dernieres.get(lue.numero):
            return False
        self._notres.add(_trace(lue, actuelle))
        self._cites[_Avis.REMPLACEE].append(f"{ligne.etudiant} ({lue['note']})")
        return True

    def _ecrire(self, lue: LigneMoodle, note: float) -> str:
        """Avec le séparateur décimal de la feuille. La prochaine montrera cette note arrondie."""
        arrondie = Decimal(str(note)).quantize(Decimal(10) ** -self._decimales, ROUND_HALF_UP)
        self._notres |= {_trace(lue, note), _trace(lue, float(arrondie))}
        self._dernieres[lue.numero] = note
        en_francais = cle(lue.titres[lue.rangs["note"]]) == "note"
        maximum = lue["maximum"]
        return note_pour_moodle(note, "," in maximum or ("." not in maximum and en_francais))

    def zipper_les_pages(self, pages: Mapping[Ligne, str]) -> bytes:
        octets = io.BytesIO()
        with zipfile.ZipFile(octets, "w") as archive:
            for chemin, page in self._pages(pages):
                entree = zipfile.ZipInfo(chemin)  # sans date : les mêmes pages font le même fichier
                entree.external_attr = 0o644 << 16
                archive.writestr(entree, page.encode(errors="replace"), zipfile.ZIP_DEFLATED)
        return octets.getvalue()

    def _pages(self, pages: Mapping[Ligne, str]) -> Iterator[tuple[str, str]]:
        a_remettre = [ligne for ligne in self._deposees if ligne in pages]
        recus = [recu for ligne in self._releve.lignes for recu in ligne.personne.recus]
        if not self._releve.groupes or any(recu.participant for recu in recus):
            for ligne in a_remettre:
                compte = self._feuille.lignes[ligne.personne.moodle].compte
                yield _chemin(compte.nom_entier, compte.moodle, ligne), pages[ligne]
            return
        # Pour un devoir en groupe, Moodle lit ce numéro comme celui d'un groupe, et remet la page à
        # tous ses membres : un dossier au numéro d'un participant irait à d'autres.
        dossiers = {r.groupe_moodle: r.auteur for r in recus if r.auteur.moodle}
        for groupe, membres in self._releve.groupes.items():
            servis = [membre for membre in membres if membre in a_remettre]
            commune = self._releve.ligne_commune(groupe)
            if not servis or any(membre.note_a_venir for membre in membres):
                continue
            if commune.copies and (dossier := dossiers.get(groupe)):
                page = page_de_groupe(self._releve, commune)
                yield _chemin(dossier.nom, dossier.moodle, commune), page
            else:
                self._cites[_Avis.SANS_DOSSIER] += [membre.etudiant for membre in servis]


def _trace(lue: LigneMoodle, note: float) -> str:
    return resumer(f"{lue.numero} {float(round(note, 2))}".encode())[:12]


def _chemin(nom: str, numero: str, ligne: Ligne) -> str:
    """Moodle coupe ce nom à chaque « _ ». Avant sa version 4.1, il en attend un de plus à la fin."""
    nom = re.sub(r'[_/\\:*?"<>|\x00-\x1f]', " ", nom).strip(" .~") or "Participant"
    ancien = any("_assignsubmission_file_" in copie.fichier for copie in ligne.copies)
    return f"{nom}_{numero}_assignsubmission_file{'_' if ancien else ''}/retour.html"
