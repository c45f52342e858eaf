# rejected: 500 the server panics, and drops the connection, on this request
# Found by `crdmatrix hunt`: seed 2, case 70 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things6.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing6, plural: things6}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
            default: {}
            type: object
            x-kubernetes-validations: [{rule: "self==self"}]
        type: object
    served: true
    storage: true
