"""Des copies jugées aux notes : une ligne par étudiant, barème et corrections compris."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from atelier.cours import Cours
from atelier.notation.copie import NOTEE, Copie
from atelier.notation.identite import cle
from atelier.notation.tableur import lire_nombre

NOTE = "Note sur 20"
COMMENTAIRE = "Commentaire"
NON_RENDUE = "non rendue"


@dataclass(frozen=True)
class Correction:
    etudiant: str
    colonne: str  # un exercice, la note, ou une colonne de texte
    valeur: str
    copie: str = ""  # l'empreinte de la copie que l'enseignant avait sous les yeux
    fichier: str = ""


@dataclass
class Ligne:
    etudiant: str
    copies: list[Copie] = field(default_factory=list)
    retenues: dict[str, Copie] = field(default_factory=dict)  # par leçon
    points: dict[str, float] = field(default_factory=dict)
    corriges: set[str] = field(default_factory=set)
    textes: dict[str, str] = field(default_factory=dict)
    total: float | None = None
    note: float | None = None
    statut: str = NON_RENDUE
    signalements: list[str] = field(default_factory=list)

    @property
    def empreinte(self) -> str:
        return "".join(f"c{copie.empreinte[:7]}" for copie in self.copies)

    @property
    def a_regarder(self) -> bool:
        return bool(self.copies) and (self.statut != NOTEE or bool(self.signalements))


class Releve:
    """`attendues` sont les leçons qui comptent dans la note ; `lecons`, toutes celles rendues."""

    def __init__(
        self,
        cours: Cours,
        copies: Sequence[Copie],
        inscrits: Sequence[str],
        bareme: Mapping[str, float],
        corrections: Sequence[Correction],
        attendues: Sequence[str] = (),
    ) -> None:
        self.cours, self.copies, self.bareme = cours, copies, bareme
        self.attendues = sorted(set(attendues or _les_plus_rendues(copies)))
        numeros = {copie.lecon for copie in copies if copie.lecon}.union(self.attendues)
        self.lecons = [cours.lecon(numero) for numero in sorted(numeros)]
        self.exercices = [exercice for lecon in self.lecons for exercice in lecon.exercices]
        self._comptes = [e.id for e in self.exercices if e.lecon in self.attendues]
        self.maximum = sum(bareme[nom] for nom in self._comptes)
        noms = [*inscrits, *(copie.etudiant for copie in copies)]
        lignes = {cle(nom): Ligne(nom) for nom in noms}
        for copie in copies:
            lignes[cle(copie.etudiant)].copies.append(copie)
        siennes = defaultdict(list)
        for correction in corrections:
            siennes[_destinataire(correction, lignes)].append(correction)
        self.orphelines = [c for nom in siennes.keys() - lignes.keys() for c in siennes[nom]]
        for nom, ligne in lignes.items():
            self._retenir(ligne)
            self._calculer(ligne, siennes[nom])
        self.lignes = sorted(lignes.values(), key=lambda ligne: _alphabetique(ligne.etudiant))

    def points(self, copie: Copie) -> dict[str, float]:
        return {nom: round(r.part * self.bareme[nom], 2) for nom, r in copie.reponses.items()}

    def _retenir(self, ligne: Ligne) -> None:
        for lecon in self.lecons:
            rivales = [c for c in ligne.copies if c.lecon == lecon.numero and c.reponses]
            if not rivales:
                continue
            meilleure = max(rivales, key=lambda copie: sum(self.points(copie).values()))
            ligne.retenues[lecon.numero] = meilleure
            ligne.points |= self.points(meilleure)
            for copie in rivales if len(rivales) > 1 else ():
                copie.doublon = True
                copie.statut = (
                    f"doublon : {len(rivales)} copies de la leçon {lecon.numero} pour cet étudiant, "
                    f"la meilleure est retenue ({meilleure.fichier})"
                )
        statuts = [copie.statut for copie in ligne.copies if copie.statut != NOTEE]
        if ligne.retenues:
            statuts += [
                f"leçon {n} {NON_RENDUE}" for n in self.attendues if n not in ligne.retenues
            ]
            statuts += [f"leçon {n} hors note" for n in ligne.retenues if n not in self.attendues]
        if ligne.copies:
            ligne.statut = " ; ".join(dict.fromkeys(statuts)) or NOTEE
        ligne.signalements = list(dict.fromkeys(s for c in ligne.copies for s in c.signalements))

    def _calculer(self, ligne: Ligne, corrections: Sequence[Correction]) -> None:
        for correction in corrections:
            colonne, valeur = correction.colonne, lire_nombre(correction.valeur)
            if colonne != NOTE and colonne not in self.bareme:
                ligne.textes[colonne] = correction.valeur
                continue
            ligne.corriges.add(colonne)
            if colonne == NOTE:
                ligne.note = valeur
            elif valeur is not None:
                ligne.points[colonne] = valeur
                if valeur > self.bareme[colonne]:
                    ligne.signalements.append(f"`{colonne}` : la correction dépasse le barème.")
            if correction.copie and correction.copie != ligne.empreinte:
                ligne.signalements.append(
                    f"La copie a changé depuis votre correction de `{colonne}`."
                )
        if any(nom in ligne.points for nom in self._comptes):
            ligne.total = sum(ligne.points.get(nom, 0) for nom in self._comptes)
            if NOTE not in ligne.corriges and self.maximum:
                ligne.note = round(20 * ligne.total / self.maximum, 2)


def _destinataire(correction: Correction, lignes: Mapping[str, Ligne]) -> str:
    """Une liste de la classe peut renommer l'étudiant : la correction suit alors son fichier."""
    if (nom := cle(correction.etudiant)) in lignes:
        return nom
    auteurs = (n for n, lg in lignes.items() for c in lg.copies if c.fichier == correction.fichier)
    return next(auteurs, nom)


def _alphabetique(nom: str) -> list[str]:
    return [cle(mot) for mot in nom.split()]


def _les_plus_rendues(copies: Sequence[Copie]) -> list[str]:
    """Qui se trompe de leçon ne doit pas changer la note des autres."""
    rendues = Counter(lecon for lecon, _ in {(c.lecon, c.etudiant) for c in copies} if lecon)
    return [lecon for lecon, n in rendues.items() if 2 * n > max(rendues.values())]
