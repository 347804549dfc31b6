# NON ESSAYÉ : ces valeurs n'ont jamais été déployées sur Kubernetes. Voir docs/jupyterhub.md.
# Pour le chart Helm de JupyterHub (Zero to JupyterHub), et 300 étudiants.
# Ajoutez votre authentification et HTTPS : par défaut, le chart accepte n'importe qui.
hub:
  concurrentSpawnLimit: 64
  activeServerLimit: 320

singleuser:
  image:
    name: registre.example.org/atelier-adk # construite avec classe/helm/Dockerfile
    tag: "0.1.0"
  cmd: jupyterhub-singleuser
  memory:
    guarantee: 1G
    limit: 2G
  cpu:
    guarantee: 0.2
    limit: 2
  storage:
    capacity: 1Gi

scheduling:
  podPriority:
    enabled: true
  userPlaceholder:
    enabled: true
    replicas: 30 # des places tenues au chaud pour le début d'une séance

cull:
  enabled: true
  timeout: 7200
