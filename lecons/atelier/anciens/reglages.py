"""Réparti entre les modules d'`atelier.socle`."""

from atelier.cours import donnees
from atelier.socle.cles import masquer, masquer_toute_cle, proteger
from atelier.socle.emplacements import (
    PAQUET,
    est_un_cours,
    installe_par_pip,
    memo_du_dossier,
    racine,
)
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder, ecrire_sans_risque
from atelier.socle.personnel import dossier_personnel
from atelier.socle.proxy import contourner_le_proxy
from atelier.socle.reglages import env_mal_nomme, lire_env, reglage, texte_env
