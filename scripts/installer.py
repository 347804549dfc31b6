# -*- coding: utf-8 -*-
"""Construit .venv, avec uv ou, à défaut, avec pip. Sans make (Windows) : py scripts/installer.py

--outils         ajoute les outils de développement
--sans-compiler  s'arrête dès que le cours peut s'ouvrir
--compiler       fait le reste, sans gêner un cours déjà ouvert
"""

import ast
import csv
import glob
import os
import shutil
import subprocess
import sys
import sysconfig
import time

RACINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VENV = os.path.join(RACINE, ".venv")
WINDOWS = os.name == "nt"
PROGRAMMES = os.path.join(".venv", "Scripts" if WINDOWS else "bin")
PYTHON = os.path.join(RACINE, PROGRAMMES, "python")
JOURNAL = os.path.join(VENV, "installation.log")
# La ligne de requirements.txt après laquelle plus rien ne sert à un apprenant.
OUTILS = "# Outils de développement"
UV = "0.13.15"
# uv ne lit pas les réglages de pip : chacun devient une variable d'environnement…
VARIABLES = {
    "index-url": ["UV_INDEX_URL", "UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "constraint": ["UV_CONSTRAINT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
}
# … sauf ceux-ci, qui restreignent ce qui s'installe : pip seul les applique.
POUR_PIP_SEUL = {"require-hashes", "no-binary", "only-binary", "uploaded-prior-to"}


def dans_venv(nom):
    return os.path.join(VENV, nom)


def marquer(nom):
    open(dans_venv(nom), "w").close()


def effacer(*noms):
    for chemin in filter(os.path.exists, map(dans_venv, noms)):
        os.remove(chemin)


def paquets_installes():
    return sysconfig.get_path("purelib", "venv", {"base": VENV})


def repond(commande):
    """Ce qu'affiche cette commande ; None si elle échoue."""
    try:
        return subprocess.check_output(commande, stderr=subprocess.DEVNULL, errors="replace")
    except (OSError, subprocess.CalledProcessError):
        return None


def etape(titre, commande, env=None, bavarde=False):
    """Vrai si la commande réussit. Un point s'affiche à chaque seconde."""
    sys.stdout.write("  " + titre + " ")
    sys.stdout.flush()
    debut = time.monotonic()
    with open(JOURNAL, "ab") as journal:
        sortie = None if bavarde else journal
        # close_fds : un installeur qui nous survivrait garde le verrou.
        processus = subprocess.Popen(
            commande, cwd=RACINE, env=env, stdout=sortie, stderr=sortie, close_fds=WINDOWS
        )
        while processus.returncode is None:
            try:
                processus.wait(1)
            except subprocess.TimeoutExpired:
                sys.stdout.write(".")
                sys.stdout.flush()
    print(" échec" if processus.returncode else " %.0f s" % (time.monotonic() - debut))
    return processus.returncode == 0


def attendre_son_tour():
    """Rend le fichier dont le verrou écarte une seconde installation."""
    fichier = open(__file__, "rb")  # noqa: SIM115
    try:
        import fcntl

        try:
            fcntl.flock(fichier, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Une autre installation est en cours : celle-ci attend qu'elle ait fini.")
            fcntl.flock(fichier, fcntl.LOCK_EX)
        os.set_inheritable(fichier.fileno(), True)
    except (ImportError, OSError):  # Windows, ou un disque réseau sans verrous
        pass
    return fichier


def reutilisable():
    """Vrai si .venv est sain. Déplacé, ses commandes viseraient encore son ancien dossier."""
    return repond([os.path.join(RACINE, PROGRAMMES, "pip"), "--version"]) is not None


def creer():
    """Rend la roue de pip qui reste à installer : ensurepip y passerait plusieurs secondes."""
    lieux = [os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")]
    lieux += filter(None, [sysconfig.get_config_var("WHEEL_PKG_DIR")])
    roues = [r for lieu in lieux for r in glob.glob(os.path.join(glob.escape(lieu), "pip-*.whl"))]
    options = ["--clear", "--without-pip"] if roues else ["--clear"]
    if subprocess.call([sys.executable, "-m", "venv"] + options + [VENV]):
        sys.exit(
            "Python n'a pas pu créer .venv : vérifiez que vous pouvez écrire dans ce dossier et, "
            "sous Debian ou Ubuntu, installez le paquet python3-venv."
        )
    return roues[-1:]


def oublier_les_paquets_incomplets():
    """Tué en pleine copie, un installeur laisse un paquet que le suivant croirait entier."""
    dossier = paquets_installes()
    for fiche in glob.glob(os.path.join(glob.escape(dossier), "*.dist-info")):
        try:
            with open(os.path.join(fiche, "RECORD"), encoding="utf-8", newline="") as liste:
                tailles = [(nom, int(n)) for nom, _, n in filter(None, csv.reader(liste)) if n]
            entier = tailles and os.path.exists(os.path.join(fiche, "INSTALLER"))
            if entier and all(os.path.getsize(os.path.join(dossier, f)) == n for f, n in tailles):
                continue
        except (OSError, ValueError):
            pass
        shutil.rmtree(fiche)


def reglages_de_pip(pip):
    """Ceux de `pip install`, d'après ses fichiers puis l'environnement ; None s'ils sont illisibles."""
    texte = repond(pip + ["config", "list"])
    if texte is None:
        return None
    lignes = [ligne.partition("=") for ligne in texte.splitlines()]
    return {
        cle[len(section) :]: ast.literal_eval(valeur).strip()
        for section in ("global.", "install.", ":env:.")
        for cle, _, valeur in lignes
        if cle.startswith(section)
    }


def traduire(reglages):
    """Les options et l'environnement qui font télécharger uv là où pip le ferait, et comme lui."""
    env, options = dict(os.environ), []
    autorites = env.get("REQUESTS_CA_BUNDLE") or env.get("CURL_CA_BUNDLE")
    reglages = dict({"cert": autorites}, **reglages)
    for cle, variables in VARIABLES.items():
        if reglages.get(cle):
            valeur = os.path.expanduser(reglages[cle].replace("\n", " "))
            env.update(dict.fromkeys(variables, valeur))
    if not reglages["cert"]:
        env.update(UV_NATIVE_TLS="1", UV_SYSTEM_CERTS="1")  # l'ancien nom, et le nouveau
    delai = reglages.get("timeout") or reglages.get("default-timeout")
    if delai:
        env["UV_HTTP_TIMEOUT"] = str(max(30, int(float(delai))))
    if reglages.get("extra-index-url"):
        env.setdefault("UV_INDEX_STRATEGY", "unsafe-best-match")  # c'est celle de pip
    for lieu in reglages.get("find-links", "").split():
        options += ["--find-links", os.path.expanduser(lieu)]
    if reglages.get("no-index", "0").lower() not in ("0", "false", "no", "off", "n", "f"):
        options.append("--no-index")
    if "no-cache-dir" in reglages:
        options.append("--no-cache")
    return options, env


def trouver_uv(pip):
    """Celui du PATH ; sinon sa roue, que pip télécharge ; sinon None."""
    dossier = dans_venv("uv-" + UV)
    lieux = os.pathsep.join(os.path.join(dossier, nom) for nom in ("bin", "Scripts"))
    for uv in (shutil.which("uv"), shutil.which("uv", path=lieux)):
        if uv and repond([uv, "pip", "--help"]):
            return uv
    shutil.rmtree(dossier, ignore_errors=True)
    options = ["--no-input", "--no-user", "--no-deps", "--no-compile", "--only-binary", ":all:"]
    commande = pip + ["install"] + options + ["--target", dossier, "uv==" + UV]
    env = dict(os.environ, PIP_REQUIRE_VIRTUALENV="0", PIP_DISABLE_PIP_VERSION_CHECK="1")
    if etape("Téléchargement de uv, un installeur rapide", commande, env):
        return shutil.which("uv", path=lieux)
    return None


def installer_avec(commande, exigences, **options):
    projet = ["--no-deps", "--no-build-isolation", "-e", "."]
    return etape("Téléchargement des paquets", commande + exigences, **options) and etape(
        "Installation de la commande atelier", commande + projet, **options
    )


def installer(outils):
    roue = [] if reutilisable() else creer()
    if os.path.exists(dans_venv("en_cours")):
        print("  L'installation précédente a été interrompue : elle reprend.")
        oublier_les_paquets_incomplets()
    marquer("en_cours")
    effacer("utilisable", "installe", "outils", "installation.log")
    with open(os.path.join(RACINE, "requirements.txt"), encoding="utf-8") as fichier:
        texte = fichier.read() if outils else fichier.read().partition(OUTILS)[0]
    with open(dans_venv("exigences.txt"), "w", encoding="utf-8") as fichier:
        fichier.write(texte)
    # Un chemin relatif : certaines versions de uv coupent celui de -r aux espaces.
    exigences = ["-r", os.path.join(".venv", "exigences.txt")] + roue
    pip = [PYTHON, os.path.join(roue[0], "pip")] if roue else [PYTHON, "-m", "pip"]
    # Celui du système, s'il existe, démarre bien plus vite qu'une roue à décompresser.
    for rapide in ([[sys.executable, "-m", "pip"]] if roue else []) + [pip]:
        reglages = reglages_de_pip(rapide)
        if reglages is not None:
            break
    uv = reglages is not None and not POUR_PIP_SEUL & set(reglages) and trouver_uv(rapide)
    if uv:
        options, env = traduire(reglages)
        uv = installer_avec([uv, "pip", "install", "--python", VENV] + options, exigences, env=env)
        if not uv:
            oublier_les_paquets_incomplets()
    if not uv:
        print("  uv ne peut pas servir ici : pip prend le relais, comptez quelques minutes.")
        # Lancé depuis sa roue, pip se croirait déjà installé.
        if roue:
            etape("Installation de pip", [PYTHON, "-m", "ensurepip", "--default-pip"])
        commande = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if not installer_avec(commande + ["--no-compile"], exigences[:2], bavarde=True):
            sys.exit("pip a échoué (voir ci-dessus) : vérifiez votre connexion, puis recommencez.")
    effacer("en_cours")
    marquer("utilisable")


def compiler():
    tout = [PYTHON, "-m", "compileall", "-q", "-j", "0"]
    # Un paquet peut contenir un modèle ou un exemple qui n'est pas du Python : cela ne gêne pas.
    toleree = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=2, workers=0)"
    if not etape("Compilation", [PYTHON, "-c", toleree, paquets_installes()]):
        sys.exit("La compilation s'est arrêtée (voir " + JOURNAL + ") : recommencez.")
    if subprocess.call(tout + ["lecons"], cwd=RACINE):
        sys.exit("Un fichier de lecons/ est abîmé (voir ci-dessus) : rétablissez-le avec git.")
    marquer("installe")


def compiler_en_fond():
    """Python écrit chaque .pyc d'un coup, et compile lui-même ce qui manque : rien n'attend ceci."""
    import compileall

    if hasattr(os, "nice"):
        os.nice(19)
    debut = os.stat(dans_venv("utilisable")).st_mtime_ns
    # D'abord ce qu'attend la première cellule d'une leçon.
    repond([PYTHON, "-c", "import ipykernel.kernelapp, google.adk.runners, atelier.cahier"])
    for dossier in (os.path.join(RACINE, "lecons"), paquets_installes()):
        compileall.compile_dir(dossier, quiet=2)
    if os.stat(dans_venv("utilisable")).st_mtime_ns == debut:
        marquer("installe")
        os.utime(dans_venv("installe"), ns=(debut, debut))


def main(options=()):
    if sys.version_info < (3, 11):
        relance = "py scripts/installer.py" if WINDOWS else "make installer PYTHON=python3.11"
        sys.exit(
            "Le cours demande Python 3.11 ou plus récent, et celui-ci est le %d.%d : "
            "installez-en un, puis lancez « %s »." % (sys.version_info[:2] + (relance,))
        )
    if set(options) - {"--outils", "--sans-compiler", "--compiler"}:
        sys.exit(__doc__)
    if "--compiler" in options:
        return compiler_en_fond()
    outils = "--outils" in options
    print("Installation du cours%s dans .venv :" % (" et de ses outils" if outils else ""))
    sys.stdout.flush()
    with attendre_son_tour():
        installer(outils)
        if "--sans-compiler" in options:
            return None
        compiler()
        if outils:
            marquer("outils")
    print("Installation terminée. Pour ouvrir le cours : " + os.path.join(PROGRAMMES, "atelier"))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nInstallation interrompue : relancez la même commande, elle reprendra.")
    except EnvironmentError as erreur:
        sys.exit("\nL'installation s'est arrêtée (%s) : vérifiez vos droits et le disque." % erreur)
