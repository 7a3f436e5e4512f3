# Two replicas, at http://wikitool:8765/mcp in their namespace. Set the image and the repository's URL,
# and make the secret that INSTALL-MCP.md describes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wikitool
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: wikitool}
  template:
    metadata:
      labels: {app.kubernetes.io/name: wikitool}
    spec:
      automountServiceAccountToken: false
      # The service has the program's name, and would fill its environment with WIKITOOL_ variables.
      enableServiceLinks: false
      # A call in flight may take 30 seconds.
      terminationGracePeriodSeconds: 40
      containers:
        - name: wikitool
          image: registry.example.org/wikitool:latest
          args:
            - mcp
            - serve
            - --from=https://git.example.org/team/wiki.git
            - --from-token-file=/secrets/from-token
            - --http=0.0.0.0:8765
            - --token-file=/secrets/mcp-token
            # Add each other name that clients use: an ingress's, or wikitool.NAMESPACE.svc.
            - --allow-host=wikitool
          ports:
            - {name: http, containerPort: 8765}
          readinessProbe:
            httpGet: {path: /readyz, port: 8765}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: 8765}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            # This is enough for 40 MB of pages.
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: wikitool, optional: false}
---
apiVersion: v1
kind: Service
metadata:
  name: wikitool
spec:
  selector: {app.kubernetes.io/name: wikitool}
  ports:
    - {name: http, port: 8765, targetPort: http}
