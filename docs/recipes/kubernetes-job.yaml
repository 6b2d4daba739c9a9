# The two Jobs that kubernetes.sh runs. They need an image with Assize and bash, a ReadWriteMany claim that holds the
# project and shard.sh, and a secret with the judges' keys. Add options, such as --baseline, to the ends of the commands.
apiVersion: batch/v1
kind: Job
metadata:
  name: assize-shards-RUN_ID
spec:
  completionMode: Indexed
  completions: 8 # the N of shard.sh, below
  parallelism: 8
  backoffLimitPerIndex: 2
  activeDeadlineSeconds: 7200
  podReplacementPolicy: Failed # so that two pods never hold one store
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: assize
          image: your-image-with-assize
          workingDir: /project
          command: [sh, -c, exec bash shard.sh $((JOB_COMPLETION_INDEX + 1)) 8 sharded/run-RUN_ID]
          envFrom:
            - secretRef: {name: assize-keys}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          volumeMounts:
            - {name: project, mountPath: /project}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
        - name: project
          persistentVolumeClaim: {claimName: assize-project}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: assize-verdict-RUN_ID
spec:
  suspend: true # until the shards are in
  backoffLimit: 0 # a red verdict stays red
  activeDeadlineSeconds: 1800 # from the end of the suspension
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: assize
          image: your-image-with-assize
          workingDir: /project
          command: [sh, -c, exec assize verdict sharded/run-RUN_ID/shard-* --out sharded/run-RUN_ID/whole]
          volumeMounts:
            - {name: project, mountPath: /project}
      volumes:
        - name: project
          persistentVolumeClaim: {claimName: assize-project}
