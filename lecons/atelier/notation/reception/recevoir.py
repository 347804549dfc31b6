"""La réception d'un bout à l'autre : garder un envoi, puis donner chaque fichier à son étudiant."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from atelier.notation.copie import Copie
from atelier.notation.identite import Annuaire, Personne, est_un_rang
from atelier.notation.reception.attributions import Attributions
from atelier.notation.reception.effectif import Effectif
from atelier.notation.reception.envoi import Envoi
from atelier.notation.reception.feuille_moodle import FeuilleMoodle
from atelier.notation.reception.liste_de_classe import ListeDeClasse
from atelier.notation.reception.numeros_moodle import garder_les_groupes, lire_les_numeros
from atelier.notation.reception.recus import FichierRecu, FichiersRecus
from atelier.originaux.reference import References

Lire = Callable[[FichierRecu], Copie]


class Reception:
    def __init__(
        self,
        sortie: Path,
        deja_recus: FichiersRecus,
        classe: ListeDeClasse,
        feuille: FeuilleMoodle | None,
    ) -> None:
        self._deja_recus, self._inscrits = deja_recus, classe.inscrits
        self._lignes_moodle = feuille.lignes if feuille else {}
        self._comptes = [ligne.compte for ligne in self._lignes_moodle.values()]
        self.attributions = Attributions(sortie)

    def ajouter(self, envoi: Envoi, references: References, lire: Lire) -> list[str]:
        """Renvoie les avis à donner à l'enseignant."""
        celui_ci = self._deja_recus.envoi(envoi.source)
        noms = {
            recu.auteur.nom
            for recu in self._deja_recus.tous
            if recu.envoi != celui_ci and recu.auteur.origine in ("moodle", "dossier", "signature")
        }
        connus = Annuaire([*self._inscrits, *self._comptes, *(Personne(n, n) for n in noms)])
        return envoi.garder(
            self._deja_recus,
            references,
            lire,
            connu=lambda nom: not est_un_rang(nom) and bool(connus.chercher(nom)),
            reclames=[attribution.copie for attribution in self.attributions.reponses],
        )

    def attribuer(
        self, lire: Lire, a_retirer: Sequence[str], groupes: Mapping[str, str]
    ) -> Effectif:
        """`groupes` : ceux de la notation précédente, par numéro de Moodle."""
        recus, attributions = self._deja_recus.tous, self.attributions
        for recu in recus:
            recu.copie = lire(recu)
        nouveaux = garder_les_groupes(recus, self._comptes, groupes)
        lire_les_numeros(recus, self._comptes)
        for nom in a_retirer:
            attributions.retirer(nom, recus)
        effectif = Effectif(recus, self._inscrits, self._comptes, attributions)
        for etudiant in effectif.etudiants:
            if etudiant.recus and (ligne := self._lignes_moodle.get(etudiant.moodle)):
                etudiant.remise_moodle = ligne.remise_a_signaler
            if nouveau := nouveaux.get(etudiant.moodle):
                constat = (
                    f"{etudiant.nom} est maintenant dans « {nouveau} », mais garde la copie de "
                    f"« {etudiant.groupe_moodle} », son groupe quand elle est arrivée. Si c'est à "
                    "tort, corrigez sa note dans notes.csv."
                )
                etudiant.signalements.append(constat)
                effectif.avis.append(constat)
        self._deja_recus.enregistrer()
        attributions.ecrire(effectif.questions)
        return effectif
