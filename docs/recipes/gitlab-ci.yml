# Add to .gitlab-ci.yml. docs/ci.md explains each step.
assize:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache:
    key: assize-store
    paths:
      - .assize/evidence.db*
    when: always
  before_script:
    - apt-get update && apt-get install --yes ca-certificates curl unzip
    - echo "${ASSIZE_PACKAGES:?Set it to the addresses of the .deb files}" | xargs -n 1 curl -fsSLO --output-dir /tmp
    - apt-get install --yes /tmp/assize*.deb
    # Here, make the outputs to be judged: the file that dataset.path names.
    - |
      address="$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/download?job=assize"
      if curl -fsSL --header "Authorization: Bearer $BASELINE_TOKEN" --output /tmp/baseline.zip "$address"; then
        unzip -q -j /tmp/baseline.zip 'assize-run/*' -d baseline
      else
        echo "There is no baseline."
      fi
  script:
    - |
      if [ "$NEW_BASELINE" = true ]; then
        assize run --out first-run || [ -f first-run/verdict.json ]
        assize verdict first-run --baseline first-run --out assize-run
      elif [ -d baseline ]; then
        assize run --baseline baseline --out assize-run
      else
        assize run --out assize-run
      fi
  after_script:
    - assize prune --keep-days 14
  artifacts:
    when: always
    expose_as: Assize report
    paths:
      - assize-run/
    reports:
      junit: assize-run/junit.xml
