# spec: FieldValueForbidden: Forbidden: 9.223372036854776e+18
# Found by `crdmatrix hunt`: seed 11, case 297 (evaluating).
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
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - messageExpression: "string(quantity(\"-5\").sub(-9223372036854775808).asApproximateFloat())"
              reason: FieldValueForbidden
              rule: "1 < 0"
        type: object
    served: true
    storage: true
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r0}
spec: {}
