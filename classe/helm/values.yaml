# NON ESSAYÉ : ces valeurs n'ont jamais été déployées sur Kubernetes. Voir docs/jupyterhub.md.
# Pour le chart Helm de JupyterHub (Zero to JupyterHub) en version 4.4.2, et 300 étudiants.
# Ajoutez votre authentification et HTTPS : par défaut, le chart accepte n'importe qui.
hub:
  concurrentSpawnLimit: 64
  activeServerLimit: 320

singleuser:
  image:
    name: registre.example.org/atelier-adk # construite avec classe/helm/Dockerfile
    tag: "0.3.0" # la version du cours
  cmd: jupyterhub-singleuser
  # Tire le cours, puis ouvre une leçon. Pour votre dépôt : la fin, depuis /git-pull, de ce
  # qu'affiche classe/lien.py.
  defaultUrl: "/git-pull?repo=https%3A%2F%2Fgit.example.org%2Fcours.git&branch=main&targetPath=atelier-adk&urlpath=lab%2Ftree%2Fatelier-adk%2Flecons%2F00_prise_en_main.ipynb"
  networkPolicy:
    # Le chart ferme aux étudiants toutes les adresses privées. Si votre serveur git en a une,
    # mettez-la à la place de celle-ci, qui est réservée aux exemples et ne mène nulle part.
    egress:
      - to:
          - ipBlock:
              cidr: 192.0.2.1/32
        ports:
          - protocol: TCP
            port: 443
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

# Arrête les serveurs. Les noyaux, c'est classe/jupyter_server_config.py, qui est dans l'image.
cull:
  enabled: true
  timeout: 7200
