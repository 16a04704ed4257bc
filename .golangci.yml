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
    rules:
      # A test picks out the steps and requests that it is about.
      - {path: _test\.go, linters: [gochecksumtype]}
formatters:
  enable: [gofmt]
