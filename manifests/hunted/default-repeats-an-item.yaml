# A default is validated against `uniqueItems`, although the keyword itself is rejected.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties: {spec: {type: array, items: {type: integer}, uniqueItems: true, default: [1, 1]}}
    served: true
    storage: true
