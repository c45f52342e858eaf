# String functions count code points.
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
                empty: {type: string, maxLength: 1}
              x-kubernetes-validations:
                - rule: "[self.text.charAt(99)].size() == 0"
                - rule: "[self.text.substring(3, 2)].size() == 0"
                - rule: "[self.text.indexOf('l', -1)].size() == 0"
                - rule: "[self.text.matches(self.empty + '(')].size() == 0"
                - rule: "[self.text.find(self.empty + '(')].size() == 0"
                - rule: '[string(b''\xff'' + bytes(self.empty))].size() == 0'
                - rule: "0 < 0"
                  messageExpression: "string(size(self.text))"
                - rule: "1 < 0"
                  messageExpression: "string(self.text.indexOf('r'))"
                - rule: "2 < 0"
                  messageExpression: "string(self.text.lastIndexOf('l', 9))"
                - rule: "3 < 0"
                  messageExpression: "string(self.text.substring(7, 9))"
                - rule: "4 < 0"
                  messageExpression: "string(self.text.upperAscii())"
                - rule: "5 < 0"
                  messageExpression: "string(self.text.replace('', '-', 3))"
                - rule: "6 < 0"
                  messageExpression: "string(self.text.split('', 3)[2])"
                - rule: "7 < 0"
                  messageExpression: "string(size(self.empty.split(',')))"
                - rule: "8 < 0"
                  messageExpression: "string(self.text.findAll('l+', 2)[1])"
                - rule: "9 < 0"
                  messageExpression: "string(self.text.find('w.r'))"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {text: hello wörld, empty: ""}
