# rejected: 500 the server panics, and drops the connection, on this request
# Found by `crdmatrix hunt`: seed 9, case 255 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things10.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing10, plural: things10}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            items:
              properties: {status: {type: object, x-kubernetes-validations: [{rule: "self!=self"}]}}
              type: object
            type: integer
            x-kubernetes-list-type: set
        type: object
        x-kubernetes-validations: [{rule: "1"}]
    served: true
    storage: true
