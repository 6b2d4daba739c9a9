# Two Jobs, which need an image with Assize and bash, a ReadWriteMany claim that holds the project and shard.sh, and a
# secret with the judges' keys. Each run needs a new RUN_ID, or an earlier run's Jobs and shards would answer for it:
#
#   id=$(date +%s)
#   sed "s/RUN_ID/$id/g" kubernetes-job.yaml | kubectl create -f -
#   kubectl wait "job/assize-shards-$id" --for condition=Complete --timeout 2h
#   kubectl patch "job/assize-verdict-$id" --patch '{"spec": {"suspend": false}}'
#   kubectl wait "job/assize-verdict-$id" --for condition=Complete --timeout 2m   # times out on a red verdict
#   kubectl logs "job/assize-verdict-$id"
apiVersion: batch/v1
kind: Job
metadata:
  name: assize-shards-RUN_ID
spec:
  completionMode: Indexed
  completions: 8 # the N of shard.sh, below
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
