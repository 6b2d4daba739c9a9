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
  script:
    # Here, make the outputs to be judged: the file that dataset.path names.
    - source=$(mktemp -d)
    - git init --quiet "$source"
    - git -C "$source" fetch --quiet --depth 1 "$ASSIZE_REPOSITORY" "$ASSIZE_COMMIT"
    - git -C "$source" checkout --quiet FETCH_HEAD
    - python3 -I -B "$source/action" gitlab --new-baseline "$[[ inputs.new_baseline ]]"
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

# Its name must be that of the job above, followed by -merge-request.
assize-merge-request:
  extends: .assize
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: $CI_JOB_NAME_SLUG-$CI_MERGE_REQUEST_IID
    paths: [assize-kept/store/]
    when: always
