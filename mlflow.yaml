# MLflow on PostgreSQL, for the namespace in which the pipelines run. See docs/kubeflow.md.
# It needs the Secret `mlflow-database` with the key `password`, and your image in place of localhost/sedlab:0.1.0.
apiVersion: v1
kind: Service
metadata:
  name: mlflow-database
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: mlflow-database}
  ports:
    - {name: tcp-postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mlflow-database
spec:
  serviceName: mlflow-database
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mlflow-database}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlflow-database, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:15
          env:
            - {name: POSTGRES_USER, value: mlflow}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: mlflow-database, key: password}
            # Below the mount, whose own lost+found would make initdb refuse it.
            - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
          ports:
            - {name: postgres, containerPort: 5432}
          startupProbe:
            exec: {command: [pg_isready, -h, 127.0.0.1, -U, mlflow]}
            periodSeconds: 5
            failureThreshold: 120
          readinessProbe:
            exec: {command: [pg_isready, -h, 127.0.0.1, -U, mlflow]}
            timeoutSeconds: 5
          livenessProbe:
            exec: {command: [pg_isready, -h, 127.0.0.1, -U, mlflow]}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: run, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mlflow-artifacts
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: mlflow
spec:
  selector: {app.kubernetes.io/name: mlflow}
  ports:
    - {name: http, port: 5000}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlflow
spec:
  replicas: 1
  # Only one node at a time can mount the artifacts.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlflow, sidecar.istio.io/inject: "false"}
    spec:
      automountServiceAccountToken: false
      # The Service would otherwise set MLFLOW_PORT to an address, which mlflow reads as its port.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: localhost/sedlab:0.1.0
          command: [mlflow, server]
          args:
            - --host=0.0.0.0
            - --port=5000
            - --workers=2
            - --backend-store-uri=postgresql+psycopg2://mlflow@mlflow-database/mlflow
            - --artifacts-destination=/mlflow
            # Any other Host gets 403 although /health is green. Add an ingress's name here.
            - --allowed-hosts=mlflow:5000,mlflow.$(NAMESPACE):5000,mlflow.$(NAMESPACE).svc:5000,mlflow.$(NAMESPACE).svc.cluster.local:5000,localhost:*,127.0.0.1:*
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: mlflow-database, key: password}
          ports:
            - {name: http, containerPort: 5000}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: artifacts, mountPath: /mlflow}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: artifacts
          persistentVolumeClaim: {claimName: mlflow-artifacts}
        - {name: tmp, emptyDir: {}}
---
# MLflow has no login, so only pods of this namespace may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlflow
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
      ports:
        - {port: 5000}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlflow-database
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlflow-database}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlflow}
      ports:
        - {port: 5432}
