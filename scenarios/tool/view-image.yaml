about: An image that the model looks at shows as an image view.
files:
  dot.png: {base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg==}
model:
  - view: dot.png
  - say: A dot.
steps:
  - thread
  - turn: Look
  - model_got: {images: 1}
