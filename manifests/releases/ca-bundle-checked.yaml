# An established CRD is given a CA bundle that contains no certificate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: seals.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Seal, plural: seals}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: tools, name: convert}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: seals.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Seal, plural: seals}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: tools, name: convert}, caBundle: bm90IFBFTQ==}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
