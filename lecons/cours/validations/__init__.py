"""Les validations des exercices : un module par leçon, `lecon_NN`."""
