# Resolves to every ready pod, so that clients spread their calls and not just their connections.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "isoclass.fullname" . }}-headless
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "isoclass.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector:
    {{- include "isoclass.selectorLabels" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
