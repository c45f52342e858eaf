# Rules inside allOf make a schema non-structural. The same rules in one list are accepted and enforced.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: windows.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Window, plural: windows}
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
              required: [opens, closes]
              properties:
                opens: {type: integer}
                closes: {type: integer}
              allOf:
                - x-kubernetes-validations:
                    - rule: self.opens >= 0
                - x-kubernetes-validations:
                    - rule: self.opens < self.closes
---
apiVersion: matrix.example.com/v1
kind: Window
metadata:
  name: daytime
spec:
  opens: 9
  closes: 17
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shifts.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Shift, plural: shifts}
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
              required: [opens, closes]
              properties:
                opens: {type: integer}
                closes: {type: integer}
              x-kubernetes-validations:
                - rule: self.opens >= 0
                - rule: self.opens < self.closes
---
apiVersion: matrix.example.com/v1
kind: Shift
metadata:
  name: daytime
spec:
  opens: 9
  closes: 17
---
apiVersion: matrix.example.com/v1
kind: Shift
metadata:
  name: backwards
spec:
  opens: 17
  closes: 9
