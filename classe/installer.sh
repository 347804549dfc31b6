#!/usr/bin/env bash
# Installe le cours, JupyterHub et son proxy dans PREFIXE. À lancer en root.
# Usage : bash classe/installer.sh [PREFIXE]
#   ROUE     la roue du cours ; inutile dans un clone
#   PAQUETS  le requirements.txt d'un cours à vous, s'il en a un
#   PYTHON   un Python que tous les comptes peuvent lire
set -euo pipefail
umask 022
prefixe=$(realpath -m "${1:-/opt/atelier}")
roue=${ROUE:+$(realpath -e "$ROUE")}
paquets=${PAQUETS:+$(realpath -e "$PAQUETS")}
cd "$(dirname "$0")/.."

if [ -z "$roue" ] && [ ! -f pyproject.toml ]; then
    echo "Ce dossier n'est pas un clone : donnez la roue du cours, par ROUE=chemin/atelier_adk-….whl." >&2
    exit 1
fi

if [ "${ATELIER_PARE_FEU:-}" != non ] && ! PATH=$PATH:/usr/sbin command -v nft >/dev/null; then
    echo "Le hub sépare les étudiants par un pare-feu : lancez d'abord « apt install nftables »." >&2
    exit 1
fi

"${PYTHON:-/usr/bin/python3}" -m venv "$prefixe"
"$prefixe/bin/pip" install --quiet -r requirements.txt -r classe/requirements.txt ${paquets:+-r "$paquets"}
"$prefixe/bin/pip" install --quiet --no-deps --no-build-isolation --force-reinstall "${roue:-.}"
npm install --silent --global --prefix "$prefixe" configurable-http-proxy@5.3.0

# Les corrigés que contient la roue restent au formateur.
chmod 700 "$prefixe/atelier-adk"

mkdir -p "$prefixe/classe"
cp classe/{jupyterhub_config.py,jupyter_server_config.py,lien.py,pare_feu.py,ramasser.py,gitattributes} "$prefixe/classe"

# Les données de la boutique sont fabriquées une fois, pour toute la classe.
ATELIER_CACHE="$prefixe/cache" ATELIER_SANS_ENV=1 "$prefixe/bin/python" -c \
    'from atelier.bigquery_local.cache import preparer_donnees; preparer_donnees()'
chmod -R a+rX "$prefixe/cache"
echo "Le hub est installé dans $prefixe."
