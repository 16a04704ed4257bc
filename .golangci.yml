version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gochecksumtype
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - wastedassign
  settings:
    # A switch over steps or requests names every one, so a new one cannot be forgotten.
    gochecksumtype:
      default-signifies-exhaustive: false
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
