# A resource of a CRD whose CA bundle is a placeholder.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stamps.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Stamp, plural: stamps}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: tools, name: convert}, caBundle: Cg==}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: matrix.example.com/v1
kind: Stamp
metadata: {name: a}
