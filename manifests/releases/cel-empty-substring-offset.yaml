# The empty string is searched from offsets outside the string.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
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
              properties:
                text: {type: string, maxLength: 40}
              x-kubernetes-validations:
                - rule: "self.text.indexOf('', 9) == 3"
                - rule: "self.text.lastIndexOf('', 9) == 3"
                - rule: "self.text.indexOf('', -1) == -1"
                - rule: "self.text.lastIndexOf('', -1) == -1"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {text: abc}
