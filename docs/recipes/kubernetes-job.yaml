# docs/sharding.md explains these two Jobs, and what they need: an image, a volume and a secret.
apiVersion: batch/v1
kind: Job
metadata:
  name: assize-shards
spec:
  completionMode: Indexed
  completions: 8 # the N of --shard, below
  parallelism: 8
  backoffLimitPerIndex: 2
  podReplacementPolicy: Failed # so that two pods never hold one store
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: assize
          image: your-image-with-assize
          workingDir: /project
          command:
            - sh
            - -c
            - |
              K=$((JOB_COMPLETION_INDEX + 1))
              exec assize run --shard "$K/8" --store "sharded/store-$K.db" --out "sharded/shard-$K"
          envFrom:
            - secretRef: {name: assize-keys}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          volumeMounts:
            - {name: project, mountPath: /project}
      volumes:
        - name: project
          persistentVolumeClaim: {claimName: assize-project}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: assize-verdict
spec:
  suspend: true # until the shards are in
  backoffLimit: 0 # a red verdict stays red
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: assize
          image: your-image-with-assize
          workingDir: /project
          command: [sh, -c, exec assize verdict sharded/shard-* --out sharded/whole]
          volumeMounts:
            - {name: project, mountPath: /project}
      volumes:
        - name: project
          persistentVolumeClaim: {claimName: assize-project}
