# NON ESSAYÉ : cette image n'a jamais été construite. Voir docs/jupyterhub.md.
# Depuis la racine du dépôt : docker build -f classe/helm/Dockerfile .
# Depuis un cours déposé par pip, copiez-y la roue, et ajoutez --build-arg ROUE=son-nom.whl.
FROM python:3.11-slim-bookworm AS construction
ARG ROUE=.
# Celle du hub que déploie la version du chart nommée dans values.yaml.
ARG JUPYTERHUB=5.5.2
COPY . /source
RUN python -m venv /opt/atelier \
 && /opt/atelier/bin/pip install -r /source/requirements.txt -r /source/classe/requirements.txt \
 && /opt/atelier/bin/pip install "jupyterhub==$JUPYTERHUB" \
 && /opt/atelier/bin/pip install --no-deps --no-build-isolation "/source/$ROUE" \
 && rm -r /opt/atelier/atelier-adk \
 && ATELIER_CACHE=/opt/atelier/cache /opt/atelier/bin/python -c \
    "from atelier.bigquery_local.cache import preparer_donnees; preparer_donnees()" \
 && chmod -R a+rX /opt/atelier/cache

# Les sources et les corrigés ne passent pas dans l'image des étudiants.
FROM python:3.11-slim-bookworm
COPY --from=construction /opt/atelier /opt/atelier
COPY classe/gitattributes /etc/gitattributes
COPY classe/jupyter_server_config.py /etc/jupyter/
RUN apt-get update && apt-get install --yes --no-install-recommends git \
 && rm -r /var/lib/apt/lists \
 && git config --system merge.atelier.driver \
    "/opt/atelier/bin/python -m atelier.installation.fusion %O %A %B" \
 && useradd --create-home --uid 1000 jovyan
ENV PATH=/opt/atelier/bin:$PATH ATELIER_CACHE=/opt/atelier/cache NO_GCE_CHECK=true \
    PYTHONSTARTUP=/opt/atelier/lib/python3.11/site-packages/atelier/cli/_noyau.py \
    JUPYTER_CONFIG_PATH=/opt/atelier/lib/python3.11/site-packages/atelier/jupyter
USER jovyan
WORKDIR /home/jovyan
