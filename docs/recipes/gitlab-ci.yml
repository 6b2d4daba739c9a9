# Add to .gitlab-ci.yml, with `spec` at the top of that file. docs/ci.md explains it.
spec:
  inputs:
    new_baseline:
      description: Accept this run of the default branch as the baseline, without comparing it with an older one
      type: boolean
      default: false
---
.assize:
  image: python:3.12-bookworm
  variables:
    ASSIZE_REPOSITORY: https://HOST/OWNER/assize.git
    ASSIZE_COMMIT: COMMIT
  before_script:
    - |
      # The default branch's last green run gives the baseline, the wheel and the store.
      last=$(mktemp -d)
      address="$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/download?job=assize"
      if curl -fsSL --header "Authorization: Bearer $BASELINE_TOKEN" --output "$last/all.zip" "$address"; then
        python3 -I -m zipfile --extract "$last/all.zip" "$last"
      else
        echo "No green run was fetched. If there is one, check BASELINE_TOKEN."
      fi
      rm -rf assize-kept
      mkdir -p assize-kept .assize
      if [ -n "$CI_MERGE_REQUEST_IID" ]; then store=.assize/evidence.db; else store=assize-kept/evidence.db; fi
      if [ ! -f "$store" ] && [ -f "$last/assize-kept/evidence.db" ]; then cp "$last/assize-kept/evidence.db" "$store"; fi
    - |
      wheels="assize-kept/wheel-$ASSIZE_COMMIT"
      if [ ! -d "$last/$wheels" ]; then
        git clone --quiet "$ASSIZE_REPOSITORY" "$last/source"
        git -C "$last/source" checkout --quiet "$ASSIZE_COMMIT"
        "$last/source/scripts/wheel"
        cp -r "$last/source/build/packages" "$wheels"
      else
        cp -r "$last/$wheels" "$wheels"
      fi
      pip install --no-index "$wheels"/*.whl
    # Here, make the outputs to be judged: the file that dataset.path names.
  script:
    - |
      status=0
      if [ "$[[ inputs.new_baseline ]]" = true ] && [ -z "$CI_MERGE_REQUEST_IID" ]; then
        assize run --store "$store" --out "$last/first" || [ -f "$last/first/run.json" ]
        assize verdict "$last/first" --baseline "$last/first" --out assize-run || status=$?
      elif [ -d "$last/assize-run" ]; then
        assize run --store "$store" --baseline "$last/assize-run" --out assize-run || status=$?
      else
        assize run --store "$store" --out assize-run || status=$?
      fi
      assize prune --store "$store" --keep-days 14 || true
      exit "$status"
  artifacts:
    when: always
    expose_as: Assize report
    paths: [assize-run/]
    reports:
      junit: assize-run/junit.xml

# It reads no cache: a merge request's pipeline that a maintainer starts can write the protected cache, under any key.
assize:
  extends: .assize
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache: []
  artifacts:
    paths: [assize-run/, assize-kept/]

assize-merge-request:
  extends: .assize
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: assize-store-$CI_MERGE_REQUEST_IID
    paths: [.assize/evidence.db*]
    when: always
