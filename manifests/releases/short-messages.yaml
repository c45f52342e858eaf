# Messages that repeat their field's name in older releases.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: memos.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Memo, plural: memos}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: "true", message: " ", fieldPath: .missing}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Note, plural: notes}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: convert}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
