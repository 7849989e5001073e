about: An image reaches the model from a file and from a data URL.
files:
  dot.png: {base64: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg==}
model:
  - say: Two dots.
steps:
  - thread
  - turn:
      - {type: text, text: What are these?}
      - {type: localImage, path: $workspace/dot.png}
      - type: image
        url: data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg==
  - model_got: {images: 2}
